# Nothing here is called from Python: see deduce.pxd.
