# Nothing here is called from Python: see outlook.pxd.
