# Nothing here is called from Python: see endgame.pxd.
