import copy
import gc
import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from deminer import FLAG, HIDDEN, Board, GameOver, InvalidInput, Position
from deminer._boards.generation import generate
from deminer.game import Game, State
from tests import DATA
from tests.oracles import naive_grid as naive

MOVES = {"r": "reveal", "f": "flag", "c": "chord"}


def play(board, moves=""):
    """A game after moves such as "r00 f12 c11": reveal, flag or chord, then row and column."""
    game = Game(Board.parse(board.replace(" ", "\n")))
    for kind, row, col in moves.split():
        getattr(game, MOVES[kind])(int(row), int(col))
    return game


def seen(game):
    return " ".join(str(game).splitlines()[1:])


@pytest.mark.parametrize(
    ("board", "moves", "state", "position", "mines_left"),
    [
        # A flood leaves flags alone.
        ("..... ..... ....*", "f01 r20", "playing", "0F000 00011 0001?", 0),
        ("..... ..... ....*", "f01 r20 r01", "playing", "0F000 00011 0001?", 0),
        ("..... ..... ....*", "f01 r20 f01 r01", "won", "00000 00011 0001?", 1),
        # A chord needs as many flags as its number, and trusts them.
        ("*... .... ..*.", "r11 f00 c11", "playing", "F??? ?2?? ????", 1),
        ("*... .... ..*.", "r11 f00 f22 f01 c11", "playing", "FF?? ?2?? ??F?", -1),
        ("*... .... ..*.", "r11 f00 f22 c11", "playing", "F100 1211 01F?", 0),
        ("*... .... ..*.", "r11 f01 f10 c11", "lost", "XF00 F211 01X?", 0),
        ("*... .... ..*.", "c11 f11 c11", "ready", "???? ?F?? ????", 1),
        # Flags neither win a game nor hold it up.
        ("..* ...", "r00 f02", "playing", "01F 01?", 0),
        ("..* ...", "r00 f12", "playing", "01? 01F", 0),
        ("..* ...", "r00 r12", "won", "01? 011", 1),
        # The counter has a sign.
        ("*.. ...", "r11 f00 f01 f02", "playing", "FFF ?1?", -2),
        ("*.. ...", "r11 f00 f01 f02 f11 f02", "playing", "FF? ?1?", -1),
        # Boards that are not square.
        ("... ... ... ..* ... *..", "r00 r51", "playing", "000 000 011 01? 12? ?1?", 2),
        (".....* ...... ...*..", "r00 r15", "playing", "00001? 001121 001???", 2),
        ("...*.", "r00", "playing", "001??", 1),
        (". . . * .", "r00", "playing", "0 0 1 ? ?", 1),
        (". . . * .", "r00 r40", "won", "0 0 1 ? 1", 1),
        ("....*", "r00", "won", "0001?", 1),
    ],
)
def test_the_rules(board, moves, state, position, mines_left):
    game = play(board, moves)
    assert (game.state, seen(game), game.mines_left) == (state, position, mines_left)


@pytest.mark.parametrize(("moves", "state"), [("r00 r01", "lost"), ("r00 r02", "won")])
@pytest.mark.parametrize("move", MOVES.values())
def test_no_move_is_taken_after_the_end(moves, state, move):
    game = play(".*.", moves)
    before = game.position
    for col in range(3):
        with pytest.raises(GameOver, match=state):
            getattr(game, move)(0, col)
    assert (game.state, game.position, game.over) == (state, before, True)


def test_a_large_flood_wins_on_the_first_move():
    game = Game(Board.from_coordinates(200, 200, [(0, 0)]))
    assert game.reveal(199, 199) == 39_999
    assert (game.state, game.solved_bbbv) == (State.WON, 1)


def test_every_small_empty_board_opens_whole():
    for height, width in itertools.product(range(1, 7), repeat=2):
        for cell in np.ndindex(height, width):
            assert Game(Board(np.zeros((height, width)))).reveal(*cell) == height * width


@pytest.mark.parametrize("shape", [(1, 12), (12, 1), (2, 2), (5, 6), (8, 17), (15, 4)])
def test_random_play_matches_naive_code(shape):
    random = np.random.default_rng(1)
    for number in range(40):
        mask = random.random(shape) < (0.03, 0.15)[number % 2]
        game, model = Game(Board(mask)), naive.Game(mask)
        for turn in range(100):
            move = "flag" if turn < number else random.choice(list(MOVES.values()))
            cell = random.integers(shape)
            assert getattr(game, move)(*cell) == getattr(model, move)(*cell)
            assert np.array_equal(game.cells, model.cells)
            assert game.state == model.state()
            assert game.mines_left == mask.sum() - (model.cells == FLAG).sum()
            if game.over:
                break
            if turn % 10 == 9:
                game = Game.from_position(game.position, mask)


@pytest.mark.parametrize(
    "shape",
    [
        (70, 1),
        (1, 70),
        (6, 31),
        (6, 32),
        (6, 33),
        (6, 64),
        (3, 130),
        *((140 // width, width) for width in range(2, 18)),
    ],
)
def test_floods_across_spans_match_naive_code(shape):
    random = np.random.default_rng(2)
    for density in (0, 0.03, 0.06, 0.1):
        mask = random.random(shape) < density
        game, model = Game(Board(mask)), naive.Game(mask)
        for cell in random.integers(shape, size=(mask.size // 8, 2)):
            game.flag(*cell), model.flag(*cell)
        for cell in random.permutation(np.argwhere(~mask))[:20]:
            if not game.over:
                assert game.reveal(*cell) == model.reveal(*cell)
        assert np.array_equal(game.cells, model.cells)


@pytest.mark.parametrize("start", [None, "safe", "opening", "any"])
def test_mines_are_placed_at_the_first_reveal_as_generate_places_them(start):
    game = Game("expert", start=start, seed=7, index=3)
    game.flag(0, 0)
    assert game.reveal(0, 0) == game.chord(1, 1) == 0
    assert (game.board, game.state, game.mines_left) == (None, "ready", 98)
    game.reveal(4, 20)
    expected = generate("expert", (4, 20), start=start, seed=7, index=3)
    assert (game.board, game.board.first_click) == (expected, expected.first_click)
    assert game.cells[0, 0] == FLAG


def test_a_fresh_seed_is_reported_and_repeats_the_game():
    game = Game("beginner", (2, 3))
    assert game.cells[2, 3] >= 0
    assert game.board == generate("beginner", (2, 3), seed=game.seed)


def test_a_first_click_that_leaves_no_room_can_be_made_again():
    game = Game("4x4/8", start="opening")
    with pytest.raises(InvalidInput, match="only 7 cells"):
        game.reveal(1, 1)
    assert (game.state, game.board) == ("ready", None)
    assert game.reveal(0, 0) >= 4
    assert Game("4x4/7", (1, 1), start="opening").state == "won"


def test_a_board_opens_its_first_click():
    board = Board([[0, 0, 1, 0]], first_click=(0, 0))
    game = Game(board)
    assert (seen(game), game.board, game.seed, game.level) == ("01??", board, None, board.level)
    assert seen(Game(board, (0, 3))) == "???1"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game("2x2/4", start="any"), "all mines"),
        (lambda: Game(Board([[1]])), "all mines"),
        (lambda: Game(Board([[0]]), seed=0), "no keywords"),
        (lambda: Game("beginner", index=-1), "index"),
        (lambda: Game("beginner", (9, 0)), "outside"),
        (lambda: Game("20000x20000/1"), "limit"),
        (lambda: Game.from_position("??", [[0, 1]]), "must be a Position"),
    ],
)
def test_bad_arguments_are_refused(make, cause):
    with pytest.raises(InvalidInput, match=cause):
        make()


@pytest.mark.parametrize("move", MOVES.values())
@pytest.mark.parametrize(
    "value",
    [-1, 3, 2**32, -(2**70), np.uint64(2**63), 1.0, "1", None, True, np.timedelta64(1, "s")],
)
def test_a_bad_cell_is_refused(move, value):
    game = play("... ... ..*")
    for cell in ((value, 0), (0, value)):
        with pytest.raises(InvalidInput):
            getattr(game, move)(*cell)
    assert seen(game) == "??? ??? ???"


@pytest.mark.parametrize(
    ("moves", "solved"), [("", 0), ("r12", 0), ("r12 r04", 1), ("r00", 1), ("r00 r04 r03", 2)]
)
def test_solved_bbbv_counts_only_what_is_cleared(moves, solved):
    assert play("...*. ....* ..... *.... .*...", moves).solved_bbbv == solved


def test_cells_are_live_and_read_only_and_outlive_the_game():
    game = play("..*.")
    cells, position = game.cells, game.position
    game.reveal(row=0, col=0)
    with pytest.raises(ValueError, match="WRITEABLE"):
        cells.flags.writeable = True
    with pytest.raises(RuntimeError, match="only once"):
        game.__init__("expert")
    del game
    gc.collect()
    assert (cells.dtype, cells.tolist()) == (np.int8, [[0, 1, HIDDEN, HIDDEN]])
    assert (position.cells == HIDDEN).all()


def test_threads_that_share_a_game_open_each_cell_once():
    def sweep(rows):
        opened = 0
        with suppress(GameOver):
            for cell in itertools.product(rows, range(40)):
                if game.board is None or not game.board.mask[cell]:
                    opened += game.reveal(*cell)
        return opened

    for seed in range(5):
        game = Game("40x40/100", seed=seed)
        with ThreadPoolExecutor(2) as pool:
            opened = sum(pool.map(sweep, [range(40), [0, *range(39, 0, -1)]]))
        assert (game.state, opened) == ("won", 1500)


@pytest.mark.parametrize(
    ("position", "state"),
    [("???F", "ready"), ("0???", "playing"), ("01F1", "won"), ("01X1", "lost")],
)
def test_from_position_works_out_the_state(position, state):
    game = Game.from_position(Position.parse(f"4x1/1\n{position}"), [[0, 0, 1, 0]])
    assert (game.state, seen(game)) == (state, position)


@pytest.mark.parametrize(
    ("position", "mines", "cause"),
    [
        ("???", 1, "3x1/1, but the mines are 4x1/1"),
        ("????", 2, "4x1/2, but"),
        ("?2??", 1, r"\(0, 1\) shows 2, but the mask makes it 1"),
        ("??0?", 1, "shows 0, but the mask makes it a mine"),
        ("4x1/1\nX???", 1, "shows a mine, but the mask makes it 0"),
    ],
)
def test_from_position_refuses_mines_that_do_not_fit(position, mines, cause):
    with pytest.raises(InvalidInput, match=cause):
        Game.from_position(Position.parse(position, mines), [[0, 0, 1, 0]])


@pytest.mark.parametrize(
    "clone",
    [
        Game.copy,
        copy.copy,
        copy.deepcopy,
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: Game.from_json(game.to_json()),
    ],
)
@pytest.mark.parametrize("first_click", [None, (8, 8)])
def test_a_clone_goes_on_alike_and_apart(clone, first_click):
    game = Game("expert", first_click, start="opening", seed=2**64 - 1, index=5)
    game.flag(15, 29)
    twin, before = clone(game), game.position
    assert (twin.state, twin.mines_left, twin.seed) == (game.state, 98, game.seed)
    opened = twin.reveal(0, 0)
    assert game.position == before
    assert game.reveal(0, 0) == opened > 0
    assert twin.to_json() == game.to_json()


def test_version_1_of_the_saved_game_is_read_whole():
    text = (DATA / "game-v1.json").read_text()
    game = Game.from_json(text)
    assert (game.state, game.seed, game.mines_left) == ("playing", 1, 3)
    assert game.board == generate("6x4/4", (0, 0), start="opening", seed=1)
    stored = json.loads(text)
    stored["generate"]["difficulty"] = None
    assert json.loads(game.to_json()) == stored | {"version": 2}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a saved game"),
        ({"version": 3}, "upgrade"),
        ({"version": 2}, "no 'difficulty'"),
        ({"version": "1"}, "whole number"),
        ({"position": "??"}, "list of lines"),
        ({"position": ["5x1/1", "?????"]}, "but the mines are"),
        ({"board": None}, "open cells, but no mines"),
        ({"board": None, "generate": None}, "neither"),
        ({"generate": 3}, "no 'seed'"),
        ({"generate": {"seed": None}}, "seed must be"),
        ({"generate": {"seed": 1}}, "no 'start'"),
    ],
)
def test_a_damaged_saved_game_is_refused(change, cause):
    saved = json.loads((DATA / "game-v1.json").read_text())
    with pytest.raises(InvalidInput, match=cause):
        Game.from_json(json.dumps(saved | change))


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, "[]", b"\xff", None], ids=range(6))
def test_what_is_not_a_saved_game_is_refused(text):
    with pytest.raises(InvalidInput, match="saved game"):
        Game.from_json(text)
