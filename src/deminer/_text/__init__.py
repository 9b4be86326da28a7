"""Boards and positions as text.

`form` is what `str` writes and `parse` reads. `reader` is the one reader of grids: start there.
"""
