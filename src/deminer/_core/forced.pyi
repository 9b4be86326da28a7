# Nothing here is called from Python: see forced.pxd.
