# Nothing here is called from Python: see sketch.pxd.
