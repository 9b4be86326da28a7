# Nothing here is called from Python: see layouts.pxd.
