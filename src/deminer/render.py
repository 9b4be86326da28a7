"""Draws a board, a position or an analysis: as text, SVG, PNG or pixels."""

from deminer._io.render import Drawable, png, png_over, rgb, svg, text

__all__ = ["Drawable", "png", "png_over", "rgb", "svg", "text"]
