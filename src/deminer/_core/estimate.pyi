# Nothing here is called from Python: see estimate.pxd.
