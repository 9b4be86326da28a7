# Nothing here is called from Python: see survey.pxd.
