"""Plays the game of Minesweeper that is on your screen, with your mouse.

    pip install ".[screenshot]" pyautogui
    python examples/screen_bot.py [MINES]

Start a game, keep its whole board in view, and give its total if it shows no counter. To stop the
bot, push the mouse into a corner of the screen. On Linux it needs X11, and not Wayland.
"""

import sys
import time

import numpy as np
import pyautogui
from PIL import ImageGrab

import deminer

pyautogui.PAUSE = 0.01
PATIENCE = 5  # looks in a row that show nothing new


def look(mines, first=None):
    """Read the screen once it is still. The first reading tells the others where the grid is."""
    before, picture = None, ImageGrab.grab()
    for _ in range(10):
        time.sleep(0.1)
        before, picture = picture, ImageGrab.grab()
        if picture == before:
            break
    if first is None:
        return deminer.read_screenshot(picture, mines=mines)
    where = {"box": first.box, "shape": first.position.shape, "cut": first.position.cut}
    return deminer.read_screenshot(picture, mines=first.position.mines or "unknown", **where)


def is_hidden(cell, reading, first):
    """Whether another window may lie over a doubtful cell, and would get the click."""
    x, y = np.array(reading.centre(cell), int)
    return cell in first.doubtful or (reading.picture[y, x] != first.picture[y, x]).any()


def choose(reading, first, opened, was_open):
    """The cells to open and their risk: all that are safe, or else the best guess."""
    cells = reading.position.cells.copy()
    for cell in reading.doubtful:  # A covered cell proves nothing, so no misreading can mislead.
        cells[cell] = deminer.HIDDEN
    closed = {cell for cell in was_open if cells[cell] < 0}.difference(reading.doubtful)
    if closed or len(reading.doubtful) > cells.size / 10:  # A dialog is in the way.
        return [], 0
    was_open.update(map(tuple, np.argwhere(cells >= 0).tolist()))
    position = deminer.Position(cells, reading.position.mines, reading.position.cut)
    analysis, spent = deminer.analyse(position), opened.intersection(reading.doubtful)
    if np.count_nonzero(cells < 0) - len(spent) == position.mines:
        raise deminer.GameOver("only mines are left")
    spent.update(cell for cell in reading.doubtful if is_hidden(cell, reading, first))
    if safe := [cell for cell in analysis.safe if cell not in spent]:
        return safe, 0
    if (guess := deminer.hint(position).cell) in spent:
        others = {*map(tuple, np.argwhere(cells < 0).tolist())} - spent
        guess = min(others, key=analysis.probabilities.__getitem__, default=guess)
    if guess in spent or guess in analysis.certain_mines:
        return [], 0
    return [guess], analysis.probabilities[guess]


def click(reading, cells):
    scale = pyautogui.size().width / reading.picture.shape[1]  # A point may be several pixels.
    for cell in cells:
        pyautogui.click(*np.multiply(reading.centre(cell), scale).round().tolist())
    pyautogui.moveTo(2, pyautogui.size().height // 2)  # It would light up the cell under it.


def play(mines=None):
    """Yield each reading, with the cells that are then opened and their risk, to the game's end."""
    reading = first = look(mines)
    fewest, idle, opened, was_open = np.inf, 0, set(), set()
    while not reading.lost and idle < PATIENCE:
        covered = np.count_nonzero(reading.position.cells < 0)
        fewest, idle = min(fewest, covered), 0 if covered < fewest else idle + 1
        try:
            # A game that has not changed may be slow, so it gets a second look.
            cells, risk = ([], 0) if idle == 1 else choose(reading, first, opened, was_open)
        except deminer.GameOver:
            break
        except deminer.InconsistentPosition:  # The game was caught as it drew.
            cells, risk = [], 0
        yield reading, cells, risk
        click(reading, cells)
        opened.update(cells)
        reading = look(mines, first)
    time.sleep(1)  # A game may flash as it ends.
    yield look(mines, first), [], 0


if __name__ == "__main__":
    for reading, cells, risk in play(int(sys.argv[1]) if sys.argv[1:] else None):
        print(f"Opening {len(cells)}, at a risk of {risk:.0%}" if cells else reading.position)
