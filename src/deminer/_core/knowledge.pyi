# Nothing here is called from Python: see knowledge.pxd.
