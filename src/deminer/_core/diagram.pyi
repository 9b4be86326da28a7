# Nothing here is called from Python: see diagram.pxd.
