"""Draws a board, a position or an analysis: as text, SVG, PNG or pixels."""

from deminer._io.render import png, png_over, rgb, svg, text

__all__ = ["png", "png_over", "rgb", "svg", "text"]
