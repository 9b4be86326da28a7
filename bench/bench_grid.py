"""The neighbour count, the LeetCode click and a game's reveal."""

import sys
import tracemalloc
from functools import partial

import numpy as np

from bench.races import Peer, Race, Work, timed
from bench.table import Row
from deminer import Board, generate
from deminer._boards.grid import count_neighbours, update_board
from deminer.game import Game
from tests.oracles import naive_grid as naive

try:
    import cv2

    cv2.setNumThreads(1)
except ImportError:
    cv2 = None

LETTERS = np.frombuffer(b"B12345678".ljust(256), np.uint8)


def random_mask(width, height, density):
    return (np.random.default_rng(1).random((height, width)) < density).view(np.uint8)


def sparse_board(side):
    """A mask of 1% mines, its letters, and a click that floods nearly all of it."""
    mask, middle = random_mask(side, side, 0.01), side // 2
    mask[middle - 2 : middle + 3, middle - 2 : middle + 3] = 0
    return mask, np.where(mask, np.uint8(ord("M")), np.uint8(ord("E"))), (middle, middle)


def count_by_slices(mask):
    columns = mask.copy()
    columns[1:] += mask[:-1]
    columns[:-1] += mask[1:]
    counts = columns - mask
    counts[:, 1:] += columns[:, :-1]
    counts[:, :-1] += columns[:, 1:]
    return counts


def box_sums(mask):
    return cv2.boxFilter(mask, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)


def count_by_opencv(mask):
    sums = box_sums(mask)
    return np.subtract(sums, mask, out=sums)


def click_by_opencv(board, click):
    """Right only for a click on a blank of an untouched board, which spares it some work."""
    sums = box_sums((board == ord("M")).view(np.uint8))
    flooded = np.zeros((board.shape[0] + 2, board.shape[1] + 2), np.uint8)
    cv2.floodFill(sums, flooded, click[::-1], 0, flags=8 | cv2.FLOODFILL_MASK_ONLY)
    opened = cv2.dilate(flooded[1:-1, 1:-1], np.ones((3, 3), np.uint8))
    cv2.copyTo(cv2.LUT(sums, LETTERS), opened, board)
    return board


def counting(count, width, height):
    mask = random_mask(width, height, 0.2)
    assert np.array_equal(count(mask), count_by_slices(mask))
    return Work(partial(count, mask))


def summing(width, height):
    return Work(partial(box_sums, random_mask(width, height, 0.2)))


def clicking(click_with, side):
    _, board, click = sparse_board(side)
    opened = click_with(board.copy(), click)
    assert np.count_nonzero(opened != board) > 0.98 * board.size
    assert click_with is update_board or np.array_equal(opened, update_board(board.copy(), click))
    return Work(lambda fresh: click_with(fresh, click), fresh=board.copy)


def click_by_recursion(board, click):
    sys.setrecursionlimit(1000 + len(board) * len(board[0]))
    naive.reveal(board, *click)


def clicking_lists(click_with, side):
    _, board, click = sparse_board(side)
    lists = board.view("S1").astype(str).tolist
    click_with(opened := lists(), click)
    assert opened == update_board(lists(), click)
    return Work(lambda fresh: click_with(fresh, click), fresh=lists)


def revealing(side=100):
    """Opens one covered number after another. The loop around the call is counted."""
    board = Board(random_mask(side, side, 0.2))
    cells = np.argwhere(~board.mask & (board.numbers > 0)).tolist()[:-1]

    def open_all(game):
        for row, col in cells:
            game.reveal(row, col)

    return Work(open_all, len(cells), fresh=partial(Game, board))


def flooding(level, count=1000):
    """A first click on an opening, on many boards. The loop around the call is counted."""
    boards = [generate(level, start="opening", seed=1, index=index) for index in range(count)]
    row, col = boards[0].first_click

    def open_all(games):
        for game in games:
            game.reveal(row, col)

    return Work(open_all, count, fresh=lambda: [Game(Board(each.mask)) for each in boards])


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def count_race(*size, topic="", more_peers=()):
    return Race(
        "`count_neighbours`, {}x{}".format(*size),
        core=partial(counting, count_neighbours, *size),
        fallback=partial(counting, count_neighbours, *size),
        peers=[
            Peer("OpenCV", "cv2", partial(counting, count_by_opencv, *size), 2),
            Peer("NumPy slices", "numpy", partial(counting, count_by_slices, *size), 2),
            *more_peers,
        ],
        topic=topic,
    )


def click_race(side, target, topic=""):
    work = partial(clicking, update_board, side)
    return Race(
        f"`update_board`, {side}x{side} array",
        core=work,
        fallback=work if side <= 1000 else None,  # It would take most of a minute a call.
        peers=[Peer("OpenCV", "cv2", partial(clicking, click_by_opencv, side), target)],
        rounds=3,
        topic=topic,
    )


# It leaves each cell's own mine in its sum, and so does less than a count.
bare_filter = Peer("OpenCV, a bare `boxFilter`", "cv2", partial(summing, 30, 16), 3)
bench_count_neighbours = timed(
    count_race(30, 16, more_peers=[bare_filter]),
    count_race(1000, 1000, topic="grids"),
    count_race(4000, 4000),
)
bench_update_board = timed(
    click_race(1000, 8, topic="grids"),
    click_race(4000, 2),
    Race(
        "`update_board`, 200x200 lists",
        core=partial(clicking_lists, update_board, 200),
        fallback=partial(clicking_lists, update_board, 200),
        peers=[Peer("plain recursion", "tests", partial(clicking_lists, click_by_recursion, 200))],
        topic="grids",
    ),
)
bench_game_reveal = timed(
    Race(
        "`Game.reveal` on a number", core=revealing, fallback=revealing, limit=150e-9, topic="grids"
    ),
    Race(
        "`Game.reveal` on an opening, beginner",
        core=partial(flooding, "beginner"),
        fallback=partial(flooding, "beginner", 100),
        topic="grids",
    ),
)


def bench_reveal_memory(rows):
    mask, letters, click = sparse_board(4000)
    board = Board(mask)
    for job, call in (
        ("update_board", lambda: update_board(letters, click)),
        ("a new Game and its flood", lambda: Game(board).reveal(*click)),
    ):
        size = peak_bytes(call) / mask.size
        job = f"Memory beside the board: {job}, 4000x4000"
        rows.append(Row(job, f"{size:.2f} bytes a cell", target="5 at most", met=size <= 5))
