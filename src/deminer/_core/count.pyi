# Nothing here is called from Python: see count.pxd.
