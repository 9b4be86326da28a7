"""Pictures as SVG."""

from collections.abc import Sequence
from html import escape

from deminer._io.render import palette
from deminer._io.render._scene import Drawable, ProofRole, Tile, compose
from deminer._io.render._shapes import (
    SIDE,
    Disc,
    Point,
    Polygon,
    Polyline,
    Shape,
    draw_tile,
    lay_out,
)
from deminer._kernel.types import Cell
from deminer._solver.explanation import Step


def svg(
    thing: Drawable,
    *,
    mark: Cell | None = None,
    steps: Sequence[Step] = (),
    doubtful: Sequence[Cell] = (),
) -> str:
    """An SVG document. `mark` outlines the next move, `steps` draws a proof,
    and the cells in `doubtful` are ringed."""
    scene = compose(thing, mark, steps, doubtful)
    layout = lay_out(scene)
    left, top = layout.corner
    names = [_name(tile) for tile in scene.tiles]
    tiles = dict.fromkeys([*scene.tiles, *(tile for _, tile in layout.swatches)])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width}" height="{layout.height}" '
        f'viewBox="0 0 {layout.width} {layout.height}" role="img" text-anchor="middle" '
        'font-family="Helvetica, Arial, sans-serif">',
        f"<title>Minesweeper {type(thing).__name__.lower()}, {scene.name}</title>",
        "<defs>",
        *(f'<g id="{_name(tile)}">{"".join(map(_element, draw_tile(tile)))}</g>' for tile in tiles),
        "</defs>",
        f'<rect width="{layout.width}" height="{layout.height}" fill="{_hex(palette.PAPER)}"/>',
    ]
    for row, indices in enumerate(scene.grid.tolist()):
        y = top + row * SIDE
        parts.append("".join(_use(names[n], left + col * SIDE, y) for col, n in enumerate(indices)))
    parts += [_use(_name(tile), *place) for place, tile in layout.swatches]
    parts += map(_element, layout.shapes)
    return "\n".join([*parts, "</svg>\n"])


def _name(tile: Tile) -> str:
    """Pictures on one page share their ids, so an id must always stand for the same drawing."""
    name = f"deminer-{tile.face.name.lower()}{tile.value}{'f' * tile.flagged}{'m' * tile.marked}"
    name += "d" * tile.doubted + (
        "" if tile.share_of_best is None else f"-{bytes(tile.fill).hex()}"
    )
    name += "".join(f"-{action}{number}" for action, number in tile.clicks)
    if tile.role is ProofRole.NONE:
        return name
    return f"{name}-{tile.role.name.lower()}{''.join(map(str, tile.steps))}"


def _use(name: str, x: int, y: int) -> str:
    return f'<use href="#{name}" x="{x}" y="{y}"/>'


def _element(shape: Shape) -> str:
    colour = _hex(shape.colour)
    if isinstance(shape, Polygon):
        return f'<polygon points="{_points(shape.points)}" fill="{colour}"/>'
    if isinstance(shape, Polyline):
        stroke = f'stroke="{colour}" stroke-width="{shape.width:g}" stroke-linejoin="round"'
        return f'<polyline points="{_points(shape.points)}" fill="none" {stroke}/>'
    if isinstance(shape, Disc):
        x, y = shape.centre
        return f'<circle cx="{x}" cy="{y}" r="{shape.radius}" fill="{colour}"/>'
    x, y = shape.anchor
    font = f'font-size="{shape.size}"' + ' font-weight="bold"' * shape.bold
    font += ' text-anchor="start"' * shape.flush_left
    return f'<text x="{x}" y="{y}" dy=".35em" {font} fill="{colour}">{escape(shape.text)}</text>'


def _points(points: list[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def _hex(colour: palette.Colour) -> str:
    return f"#{bytes(colour).hex()}"
