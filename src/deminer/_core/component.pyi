# Nothing here is called from Python: see component.pxd.
