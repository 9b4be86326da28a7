# Nothing here is called from Python: see order.pxd.
