"""The review of clicks."""

import json
import re

import numpy as np
import pytest

from deminer import Board, BudgetExceeded, Game, Replay, fewest_clicks, generate, review, solve
from deminer._services.coach import ClickJudge
from deminer._services.playing import ending, saving
from deminer._services.playing.attempt import Attempt
from deminer.coach import click_habits, click_report, review_moves
from deminer.records import Records
from deminer.replays import TimedMove, save_replay
from tests.oracles.click_sequences import fewest_by_search, random_game

CROSS = Board.parse(".*.\n...\n.*.")
BY_HAND = [("reveal", cell) for cell in [(1, 1), (0, 0), (1, 0), (2, 0), (0, 2), (1, 2), (2, 2)]]
ROW = Board.parse("*....\n.....")


def replay_of(board, moves):
    return Replay.from_moves(board, [(100 * k, *move) for k, move in enumerate(moves)])


def test_each_cost_is_that_of_a_search_of_every_sequence():
    rng = np.random.default_rng(1)
    for _ in range(5):
        board = random_game(rng, 3, 4, 0).board
        game, moves, left = Game(board), [], []
        while not game.over:
            action = rng.choice(["reveal", "flag", "chord"]) if moves else "reveal"
            cell, before = divmod(int(rng.integers(12)), 4), game.position
            after = game.copy()
            getattr(after, action)(*cell)
            if after.state != "lost" and after.position != before:
                game = after
                moves.append((str(action), cell))
                left.append(fewest_by_search(board.mask, game.cells, wrong_flags=False))
        found = review(replay_of(board, moves))
        assert found.wasted() == [0, *(1 + np.diff(left)).tolist()]
        assert sum(found.wasted()) == len(moves) - found.fewest_clicks().clicks


def test_costs_that_are_inferred_are_those_of_a_plan_after_each_move():
    board = generate("beginner", seed=2)
    moves = [("reveal", cell) for cell in solve(board, strategy="fast").moves]
    mine, safe = tuple(board.coordinates[0]), moves[-1][1]
    moves[3:3] = [("flag", mine), ("flag", mine), ("flag", safe), ("flag", safe)]
    replay = replay_of(board, moves)
    left = [fewest_clicks(board, position=after).clicks for *_, after in replay.steps()]
    assert review(replay).wasted() == [0, *(1 + np.diff(left)).tolist()]


def test_the_shortest_game_wastes_nothing():
    board = generate("beginner", seed=3)
    plan = fewest_clicks(board)
    made = review(replay_of(board, plan.moves)).clicks()
    assert (made.wasted, made.losses, made.unused_flags) == ((0,) * plan.clicks, (), ())
    assert made.efficiency == plan.efficiency


def played(board, moves):
    attempt = Attempt.on(Game(board))
    attempt.history.aids.clear()
    for move in moves:
        attempt.play(*move)
    return attempt


def test_play_the_records_and_a_review_of_either_form_agree():
    attempt = played(CROSS, [BY_HAND[0], ("chord", (1, 1)), *BY_HAND])
    saving.save(attempt)
    assert ending.standing(attempt) == "A new best time! A new best efficiency!"
    told = "9 clicks, at an efficiency of 78%. The fewest that win from that start are 4: 175%."
    assert ending.fewest(attempt.record) == told
    assert Records().standings()[0].best_efficiency == 7 / 9
    for game in attempt.record, attempt.record.to_replay():
        made = review(game).clicks()
        assert (made.wasted_clicks, made.idle_clicks, made.empty_chords) == (3, 2, 1)
        assert click_report.paragraphs(made)[0].startswith(told)


def test_a_click_that_was_taken_back_still_counts():
    attempt = played(CROSS, [BY_HAND[0], ("reveal", (0, 1))])
    attempt.take_back()
    for move in BY_HAND[1:]:
        attempt.play(*move)
    made = review(attempt.record).clicks()
    assert (made.clicks, made.wasted_clicks, made.idle_clicks) == (8, 3, 1)
    assert "3 clicks wasted and 1 more taken back." in click_report.paragraphs(made)[0]


def test_a_win_that_is_past_the_budget_is_told_of_a_bound(monkeypatch):
    board = generate("beginner", seed=3)
    plan = fewest_clicks(board)
    record = played(Board(board.mask), plan.moves).record
    monkeypatch.setattr(ending, "_BUDGET", 1e-9)
    bounds = re.search(r"not proved: at least (\d+), .* takes (\d+)", ending.fewest(record))
    assert int(bounds[1]) <= plan.clicks <= int(bounds[2])
    monkeypatch.setattr(ending, "_MOST_CELLS", 80)
    assert "too large" in ending.fewest(record)


def test_a_fatal_move_has_no_cost():
    assert review(replay_of(CROSS, [*BY_HAND[:2], ("reveal", (0, 1))])).wasted() == [0, 1, None]
    assert review(replay_of(CROSS, [("reveal", (0, 1))])).clicks().wasted == (None,)
    assert review(replay_of(CROSS, [])).clicks().efficiency is None


def test_a_wrong_flag_before_the_first_reveal_bears_its_whole_cost():
    moves = [("flag", (0, 4)), ("reveal", (0, 3)), ("flag", (0, 4)), ("reveal", (0, 4))]
    found = review(replay_of(ROW, [*moves, ("reveal", (1, 0))]))
    assert found.wasted() == [3, 0, 0, 0, 0]
    assert "There is no mine on (0, 4)." in click_report.paragraphs(found.clicks())[1]


def test_only_the_flag_that_stops_the_first_opening_is_charged_for_it():
    moves = [("flag", (0, 4)), ("flag", (1, 0)), ("reveal", (0, 3))]
    assert review(replay_of(ROW, moves)).wasted() == [3, 2, 0]
    game = Game(Board.parse(".....*"))
    game.flag(0, 2)
    moves = [("reveal", (0, 0)), ("flag", (0, 2)), ("reveal", (0, 2))]
    assert review_moves(game, [TimedMove(0, *move) for move in moves]).wasted() == [1, 0, 0]


def test_a_chord_on_a_guessed_flag_was_not_missed():
    board = Board.parse("......\n...*.*\n*.....\n...*..\n*.....")
    moves = [("reveal", (3, 1)), ("reveal", (0, 0)), ("flag", (4, 0)), ("flag", (3, 3))]
    made = review(replay_of(board, [*moves, ("reveal", (2, 1))])).clicks()
    assert made.wasted[-1] == 1
    assert (3, 1) not in made.missed_chords


def test_moves_are_told_in_their_order():
    flag = ("flag", (0, 1))
    made = review(replay_of(CROSS, [*BY_HAND[:2], flag, flag, BY_HAND[2]])).clicks()
    told = click_report.paragraphs(made)[1]
    assert "to open (0, 0), unflag (0, 1), and open (1, 0)." in told


def test_flags_that_a_replay_does_not_count_are_accounted_for():
    made = review(replay_of(CROSS, [("flag", (0, 1))] * 2 + BY_HAND)).clicks()
    assert made.clicks == 7
    assert "all 9 moves are judged" in click_report.paragraphs(made)[0]


def test_a_chord_on_mines_that_were_not_proved_was_not_missed():
    made = review(replay_of(CROSS, BY_HAND)).clicks()
    (loss,) = made.losses
    assert (loss.moves, loss.clicks, loss.was_in_sight) == ((1, 2, 3), 3, False)
    assert made.missed_chords == ()
    assert click_report.paragraphs(made)[1] == (
        "Moves 2 to 4, at 0.1 s: 3 clicks lost, to open (0, 0), (1, 0) and (2, 0). "
        "The shortest way there is to flag (0, 1) and (2, 1), and chord (1, 1)."
    )


def test_the_habits():
    flags = [("flag", (0, 1)), ("chord", (1, 1)), ("flag", (2, 1)), ("reveal", (1, 1))]
    made = review(replay_of(CROSS, [BY_HAND[0], *flags, *BY_HAND[1:]])).clicks()
    assert made.unused_flags == ((0, 1), (2, 1))
    assert (made.missed_chords, made.idle_clicks, made.empty_chords) == (((1, 1),), 2, 1)
    assert made.losses[0].better == (("chord", (1, 1)),)
    habits = click_habits([made, review(replay_of(CROSS, BY_HAND)).clicks()])
    assert (habits.unused_flags, habits.missed_chords, habits.empty_chords) == (1, 0.5, 0.5)
    assert habits.best_efficiency == 1.75
    assert "fewer unused flags" in click_report.habit_lines(habits)[-1]
    assert click_habits([]) is None


def test_it_is_exact_or_refused():
    with pytest.raises(BudgetExceeded, match="within the budget"):
        review(replay_of(CROSS, BY_HAND)).wasted(budget=1e-9)
    board = generate("70x70/1000", seed=1)
    with pytest.raises(BudgetExceeded, match="too wide for any budget"):
        review(replay_of(board, [])).wasted()


def test_the_command(command, tmp_path):
    save_replay(replay_of(CROSS, BY_HAND), tmp_path / "one.evf")
    save_replay(replay_of(CROSS, BY_HAND[:3]), tmp_path / "two.evf")
    one = tmp_path / "one.evf"
    assert "The fewest that win from that start are 4" in command("review", one, "--clicks").out
    told = json.loads(command("review", one, "--clicks", "--json").out)
    assert (told["fewest_clicks"], told["wasted"]) == (4, [0, 1, 1, 1, 0, 0, 0])
    game = tmp_path / "game.txt"
    game.write_bytes(one.read_bytes())
    assert "is the input" in command("review", game, "--csv", f"{tmp_path}/./game.txt").err
    assert "wasted" not in command("review", one, "--json").out
    assert "A game has 2.5 wasted clicks" in command("review", tmp_path, "--clicks").out
    rows = command("review", tmp_path, "--clicks", "--csv", "-").out.splitlines()
    assert rows[0].endswith(",missed_chords")
    assert rows[1].endswith(",4,1.0,1.75,3,0,0,0,0")


def test_a_mode_that_moves_mines_says_what_is_judged():
    found = review(Replay.from_moves(CROSS, [(0, *move) for move in BY_HAND], mode="lucky"))
    assert found.notes[0].endswith("no move is judged for risk.")
    assert "judged by where the mines ended" in click_report.paragraphs(found.clicks())[0]


@pytest.mark.parametrize("seed", range(4))
def test_each_better_way_can_be_played_where_it_is_shown(seed):
    board = generate("beginner", seed=seed)
    game, moves = Game(board), [("reveal", board.first_click)]
    safe = list(map(tuple, np.argwhere(~board.mask).tolist()))
    wrong = [cell for cell in safe if game.cells[cell] < 0][-1]
    moves.append(("flag", wrong))
    game.flag(*wrong)
    for cell in safe:
        if game.cells[cell] < 0 and cell != wrong:
            game.reveal(*cell)
            moves.append(("reveal", cell))
    replay = replay_of(board, moves)
    losses = ClickJudge(replay).review(most_losses=None).losses
    assert any(loss.better for loss in losses)
    for loss in losses:
        assert loss.position == replay.position_after(loss.at)
        game = Game.from_position(loss.position, Board(board.mask))
        for action, cell in loss.better:
            before = game.position
            getattr(game, action)(*cell)
            assert (game.position != before, game.state != "lost") == (True, True)


def test_the_searches_of_a_review_share_one_budget(monkeypatch):
    monkeypatch.setattr("deminer._solver.fewest._SHARED_WORK", 200)
    found = review(replay_of(CROSS, BY_HAND))
    assert found.fewest_clicks().exact
    with pytest.raises(BudgetExceeded, match="more positions than the budget"):
        found.clicks()
    assert found.clicks(budget=1000).wasted_clicks == 3
