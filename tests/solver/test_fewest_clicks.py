"""`fewest_clicks`: equal to a search of every sequence, and within true bounds past its budget."""

import csv
import math
import threading

import numpy as np
import pytest

import deminer as dm
from deminer import Board, Game, GameOver, InvalidInput, fewest_clicks
from deminer._boards.clicking import Clearing
from deminer._boards.clicking._bound import lower_bound
from deminer._boards.clicking._improve import cheapest
from deminer._kernel import backend, interrupt
from deminer._kernel.pure import chords as twin
from tests.oracles.click_sequences import fewest_by_search, random_game, wins

RING = Board.parse("*..\n...\n..*")


@pytest.mark.parametrize(
    ("height", "width", "wrong_flags"), [(1, 7, True), (3, 3, True), (3, 4, False), (5, 2, False)]
)
def test_it_equals_a_search_of_every_sequence(height, width, wrong_flags):
    rng = np.random.default_rng(width)
    for moves in [0, 2, 4, 6] * 6:
        game = random_game(rng, height, width, moves)
        plan = fewest_clicks(game.board, position=game.position)
        assert plan.exact
        assert plan.clicks == fewest_by_search(game.board.mask, game.cells, wrong_flags)
        assert wins(plan)


def test_a_plan():
    plan = fewest_clicks(Board.parse(".*.\n...\n.*."))
    assert plan.moves == [
        ("reveal", (1, 1)),
        ("flag", (0, 1)),
        ("flag", (2, 1)),
        ("chord", (1, 1)),
    ]
    assert (plan.clicks, plan.bbbv, plan.efficiency, plan.lower_bound) == (4, 7, 1.75, 4)


def test_the_first_click_is_the_given_one_or_the_boards_own():
    board = Board(RING.mask, (0, 1))
    assert fewest_clicks(RING).clicks == 2
    assert fewest_clicks(board).moves[0] == ("reveal", (0, 1))
    assert fewest_clicks(board).clicks == 3
    assert fewest_clicks(board, (2, 0)).moves == [("reveal", (2, 0)), ("reveal", (0, 2))]


def test_a_wrong_flag_comes_off_before_the_first_click():
    game = Game(RING)
    game.flag(2, 0)
    plan = fewest_clicks(RING, (2, 0), position=game.position)
    assert plan.moves[:2] == [("flag", (2, 0)), ("reveal", (2, 0))]
    assert wins(plan)


def test_a_won_position_takes_no_click():
    game = Game(Board.parse("...\n..*"), (0, 0))
    game.reveal(0, 2)
    plan = fewest_clicks(game.board, position=game.position)
    assert (plan.moves, plan.exact) == ([], True)
    assert math.isnan(plan.efficiency)


def test_bad_input():
    with pytest.raises(InvalidInput, match="on a mine"):
        fewest_clicks(RING, (0, 0))
    with pytest.raises(InvalidInput, match="has begun"):
        fewest_clicks(RING, (2, 0), position=Game(RING, (0, 2)).position)
    with pytest.raises(InvalidInput, match="the mask makes it"):
        fewest_clicks(Board.parse("*.*\n...\n..."), position=Game(RING, (0, 1)).position)
    with pytest.raises(GameOver):
        fewest_clicks(RING, position=Game(RING, (0, 0)).position)
    with pytest.raises(InvalidInput, match="budget"):
        fewest_clicks(RING, budget=0)
    with pytest.raises(InvalidInput, match="limit"):
        fewest_clicks(np.zeros((1001, 1000), bool))


@pytest.mark.native
def test_the_published_optima(samples):
    with (samples / "fewest-clicks" / "expert.csv").open() as file:
        for row in csv.DictReader(file):
            plan = fewest_clicks(dm.loads(f"https://llamasweeper.com/?{row['board']}"))
            assert (plan.bbbv, plan.clicks) == (int(row["bbbv"]), int(row["clicks"]))
            assert plan.exact
            assert wins(plan)


@pytest.mark.native
def test_the_count_does_not_depend_on_how_the_board_lies():
    """Each way has its own pruning, order and dominance."""
    rng = np.random.default_rng(1)
    for moves in (0, 20, 100) * 10:
        game = random_game(rng, 16, 16, moves)
        plans = [
            fewest_clicks(
                np.rot90(game.board.mask, turns),
                position=dm.Position(np.rot90(game.cells, turns), game.level.mines),
            )
            for turns in range(4)
        ]
        assert len({plan.clicks for plan in plans}) == 1
        assert all(plan.exact and wins(plan) for plan in plans)


@pytest.mark.parametrize("budget", [1e-9, 2e-5, 1e-4])
def test_past_the_budget_the_plan_wins_and_the_bound_is_true(budget):
    rng = np.random.default_rng(2)
    for moves in (0, 30):
        game = random_game(rng, 14, 18, moves)
        best = fewest_clicks(game.board, position=game.position)
        plan = fewest_clicks(game.board, position=game.position, budget=budget)
        assert plan.lower_bound <= best.clicks <= plan.clicks
        assert plan.clicks <= game.board.metrics().zini or moves
        assert not plan.exact or budget > 1e-9
        assert wins(plan)


@pytest.mark.native
def test_the_strips_bound_is_true_and_close():
    for mask in dm.generate_many("20x20/80", 6, seed=3):
        roles, best = Clearing(mask)._roles, fewest_clicks(mask).clicks
        bound = lower_bound(backend.chords.find_graph(roles), roles.shape, best + 1, 1_000_000)
        assert best - 4 <= bound <= best


@pytest.mark.native
def test_a_frontier_that_is_too_wide_is_tried_from_the_other_corners():
    mask = dm.generate("30x30/200", seed=1, index=53).mask
    clearing, plan = Clearing(mask), fewest_clicks(mask)
    assert cheapest(backend.chords.find_graph(clearing._roles), 0).work == 0
    assert clearing.prove(10**8).lower_bound == plan.clicks
    assert wins(plan)


@pytest.mark.native
def test_the_back_ends_find_an_order_for_the_same_boards():
    graphs = [
        backend.chords.find_graph(Clearing(mask)._roles)
        for mask in dm.generate_many("30x30/200", 2, seed=1)
    ]
    for graph in graphs:
        prices = np.full(len(graph.cells), 128, np.int32)
        assert backend.chords.choose(graph, prices, 20_000) == twin.choose(graph, prices, 20_000)


@pytest.mark.native
def test_a_board_too_wide_to_tabulate():
    board = dm.generate("60x60/720", seed=1)
    plan = fewest_clicks(board, budget=0.15)
    assert plan.lower_bound < plan.clicks < min(1.03 * plan.lower_bound, board.metrics().zini)
    assert wins(plan)


@pytest.mark.native
@pytest.mark.parametrize("budget", [1e-4, 1])
def test_the_back_ends_make_the_same_plan(monkeypatch, budget):
    rng = np.random.default_rng(4)
    games = [random_game(rng, 13, 17, moves) for moves in (0, 0, 25, 60)]

    def plans():
        return [fewest_clicks(game.board, position=game.position, budget=budget) for game in games]

    compiled = plans()
    monkeypatch.setattr(backend, "chords", twin)
    assert plans() == compiled


def test_it_can_be_stopped(monkeypatch):
    stop = threading.Event()
    stop.set()
    monkeypatch.setattr(interrupt._watch, "stop", stop)
    with pytest.raises(interrupt.Stopped):
        fewest_clicks(dm.generate("100x100/2000", seed=1), budget=1e9)
    with pytest.raises(interrupt.Stopped):  # A review of clicks is many short searches.
        fewest_clicks(RING)
    roles = Clearing(RING.mask)._roles
    with pytest.raises(interrupt.Stopped):
        lower_bound(backend.chords.find_graph(roles), roles.shape, 100, 10**9)


@pytest.mark.parametrize("budget", [1e-6, 1])
def test_many_count_as_one_does(budget):
    masks = dm.generate_many("beginner", 8, seed=5)
    plans = [fewest_clicks(mask, budget=budget) for mask in masks]
    found = dm.fewest_clicks_many(masks, budget=budget, threads=2)
    assert found.clicks.tolist() == [plan.clicks for plan in plans]
    assert found.exact.tolist() == [plan.exact for plan in plans]
    assert len(dm.fewest_clicks_many(masks[:0])) == 0
