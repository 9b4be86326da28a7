"""Pointers, marks and crops. They share no code with those that the networks learn from."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ARROW = ((0, 0), (0, 16), (4, 13), (7, 19), (9, 18), (7, 12), (12, 12))
HAND = (
    (5, 1), (6, 0), (8, 1), (8, 5), (11, 6), (14, 7), (16, 9), (16, 16), (14, 21), (5, 21), (3, 16),
    (0, 11), (1, 9), (3, 9), (5, 12),
)  # fmt: skip
PENS = ("red", "red", "blue", "lime", "yellow", "black", "white", "magenta", "orange")


def pointer(canvas, rng, x, y, side, outline=ARROW):
    fill, line = ("white", "black") if rng.random() < 0.7 else ("black", "white")
    scale = max(0.7, side * rng.uniform(0.5, 1.3) / 19)
    points = (np.subtract(outline, (5, 9)) * scale + (x, y)).ravel().tolist()
    canvas.polygon(points, fill, line, max(1, round(scale)))


def hand(canvas, rng, x, y, side):
    pointer(canvas, rng, x, y, side, HAND)


def circle(canvas, rng, x, y, side):
    across, down = side * rng.uniform(0.3, 1.3) * rng.uniform(0.85, 1.15, 2)
    canvas.ellipse((x - across, y - down, x + across, y + down), None, *_pen(rng, side))


def arrow(canvas, rng, x, y, side):
    way, pen = side * np.exp(1j * rng.uniform(0, 7)), _pen(rng, side)
    for end in way * np.array([rng.uniform(1.5, 4), 0.4 + 0.3j, 0.4 - 0.3j]):
        canvas.line((x, y, x + end.real, y + end.imag), *pen)


def writing(canvas, rng, x, y, side):
    font = ImageFont.load_default(side * rng.uniform(0.7, 1.1))
    text, colour = rng.choice(list("X?123AM!")), rng.choice(PENS)
    canvas.text((x, y), text, colour, font, "mm", stroke_width=side // 24)


def tooltip(canvas, rng, x, y, side):
    font = ImageFont.load_default(max(10, side * rng.uniform(0.4, 0.7)))
    text = rng.choice(
        ["Row 3, column 12", "Click to open", "12%", "Game over\n\nPlay again?  1:23"]
    )
    edges = np.add(canvas.textbbox((x, y), text, font, "mm"), (-5, -4, 5, 4)).tolist()
    paper, ink = ("lightyellow", "black") if rng.random() < 0.6 else ("#303030", "white")
    canvas.rectangle(edges, paper, "grey")
    canvas.text((x, y), text, ink, font, "mm")


def highlight(canvas, rng, x, y, side):
    colour = (*rng.integers(256, size=3).tolist(), int(rng.integers(60, 140)))
    canvas.rectangle((x - side / 2, y - side / 2, x + side / 2, y + side / 2), colour)


def _pen(rng, side):
    return rng.choice(PENS), max(2, round(side * rng.uniform(0.06, 0.16)))


MARKS = (pointer, hand, circle, arrow, writing, tooltip, highlight)


def marked(image, mark, rng, centre, side):
    image = image.convert("RGB")
    mark(ImageDraw.Draw(image, "RGBA"), rng, *centre, side)
    return image


def cropped(image, rng, box, shape):
    """Part of the grid, often of a usual size, perhaps padded; and where its corner was."""
    corner, far = np.array(box[:2]), np.array(box[2:])
    counts = np.array(shape[::-1])
    pitch = (far - corner) / counts
    size = np.minimum(rng.choice([(8, 8), (9, 9), (16, 16), rng.integers(4, 20, 2)]), counts)
    first = rng.integers(counts - size + 1)
    ends = np.array([first, first + size]) + rng.uniform(-0.5, 0.5, (2, 2)) * (rng.random() < 0.4)
    edges = np.rint(corner + ends * pitch).astype(int)
    if rng.random() < 0.4:  # It keeps the frame where it reaches that.
        edges = np.where([first == 0, first + size == counts], [(0, 0), image.size], edges)
    edges = edges.clip(0, image.size)
    crop, margin = image.crop(edges.ravel().tolist()), int(rng.choice([0, 0, 8, 40]))
    paper = Image.new("RGB", np.add(crop.size, 2 * margin).tolist(), rng.choice(["white", "black"]))
    paper.paste(crop, (margin, margin))
    return paper, edges[0] - margin
