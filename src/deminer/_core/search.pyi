# Nothing here is called from Python: see search.pxd.
