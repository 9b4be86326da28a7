# Nothing here is called from Python: see guess.pxd.
