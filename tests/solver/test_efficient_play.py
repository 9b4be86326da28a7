import numpy as np
import pytest

import deminer
from deminer import (
    FLAG,
    HIDDEN,
    Board,
    Game,
    GameOver,
    InvalidInput,
    Position,
    analyse,
    bbbv,
    best_move,
    efficient_move,
    fewest_clicks,
    generate,
    hint,
    simulate,
    solve,
)
from deminer._kernel.pure import efficient as pure
from deminer._services.study import Study
from deminer._solver.effort import read_click_weights

NATIVE = deminer.BACKEND == "native"
GAMES = {"beginner": 20, "8x5/11": 20, "expert": 3} if NATIVE else {"beginner": 3, "8x5/11": 3}
ONE_FLAG = Position.parse("0111\n01??\n011?\n00??", mines=1)


def boards(level, count):
    return [generate(level, (0, 0), seed=26, index=index) for index in range(count)]


def make(game, move):
    return getattr(game, move.action)(*move.cell)


def check_sound(position, move):
    """No needless risk, no flag but on a proved mine, and no chord beside an unproved cell."""
    cells, chances = position.cells, analyse(position).probabilities
    row, col = move.cell
    if move.action == "chord":
        near = np.s_[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
        assert (chances[near][cells[near] == FLAG] == 1).all()
        assert chances[near][cells[near] == HIDDEN].tolist().count(0) >= 2
        assert not chances[near][cells[near] == HIDDEN].any()
    elif move.action == "flag" and cells[move.cell] == HIDDEN:
        assert chances[move.cell] == 1
    elif (chances == 0).any():
        assert chances[move.cell] == 0
    else:
        assert move.cell == best_move(position).cell
    assert move.risk == (chances[move.cell] if move.action == "reveal" else 0)


@pytest.mark.parametrize(("level", "count"), GAMES.items())
def test_a_game_is_made_of_efficient_moves_and_the_strategys_guesses(level, count):
    for board in boards(level, count):
        played, plain, game = solve(board, goal="efficiency"), solve(board), Game(board)
        assert played.actions[0] == ("reveal", (0, 0))
        game.reveal(0, 0)
        for action in played.actions[1:]:
            move = efficient_move(game.position)
            assert (move.action, move.cell) == action
            check_sound(game.position, move)
            make(game, move)
        assert game.state == ("won" if played.won else "lost")
        assert (played.won, played.guesses) == (plain.won, plain.guesses)
        assert played.reasons == plain.reasons
        assert plain.actions == [("reveal", cell) for cell in plain.moves]


@pytest.mark.parametrize("seed", range(30 if NATIVE else 6))
def test_it_ends_a_game_from_any_flags_and_never_flags_a_cell_twice(seed):
    rng = np.random.default_rng(seed)
    game = Game(board := generate("7x6/7", (2, 3), seed=seed))
    for cell in np.argwhere(rng.random((6, 7)) < rng.random()).tolist():
        game.flag(*cell)
    for cell in np.argwhere((rng.random((6, 7)) < 0.2) & ~board.mask).tolist():
        game.reveal(*cell)
    toggled = set()
    while not game.over:
        position, move = game.position, efficient_move(game.position)
        if (position.cells >= 0).any():
            check_sound(position, move)
        if move.action == "flag":
            assert move.cell not in toggled
            toggled.add(move.cell)
            make(game, move)
        else:
            assert make(game, move) > 0


@pytest.mark.native
@pytest.mark.parametrize(("level", "count"), [("beginner", 12), ("expert", 1), ("1x30/4", 3)])
def test_the_twin_makes_the_same_clicks(level, count):
    for board in boards(level, count):
        twin, game = pure.EfficientPlayer(*board.level.shape), Game(board)
        twin.rank_with(read_click_weights())
        for number, (action, cell) in enumerate(solve(board, goal="efficiency").actions):
            chances = analyse(game.position).probabilities
            if number and (chances == 0).any():
                kind, chosen, _ = twin.choose(game.cells, chances)
                assert (("reveal", "flag", "chord")[kind], chosen) == (action, cell)
            getattr(game, action)(*cell)


@pytest.mark.native
def test_the_twin_plays_the_same_games_from_its_own_chances():
    twin = pure.EfficientPlayer(5, 8)
    twin.rank_with(read_click_weights())
    for board in boards("8x5/8", 12):
        played = solve(board, strategy="fast", goal="efficiency")
        won, trace = twin.trace(board.mask.view(np.uint8), (0, 0))
        assert (won, [cell for _, cell, _ in trace]) == (played.won, played.moves)


def test_the_referee_counts_what_a_simulation_reports():
    count = 60 if NATIVE else 5
    games = [(board, solve(board, goal="efficiency")) for board in boards("beginner", count)]
    wins = np.array([bbbv(board) / len(game.actions) for board, game in games if game.won])
    result = simulate("beginner", count, goal="efficiency", seed=26, threads=2, record=True)
    plain = simulate("beginner", count, seed=26, record=True)
    reach = 1.959964 * wins.std(ddof=1) / len(wins) ** 0.5
    assert result.efficiency == pytest.approx(wins.mean(), abs=1e-12)
    assert result.efficiency_interval == pytest.approx((wins.mean() - reach, wins.mean() + reach))
    for name in ("won", "guess_counts", "forced_losses"):
        assert getattr(result, name).tolist() == getattr(plain, name).tolist()
    assert (result.goal, plain.goal, plain.efficiency) == ("efficiency", "win", None)


def test_a_run_with_too_few_wins_has_no_figure():
    one = simulate("3x3/0", 1, goal="efficiency")
    assert (one.efficiency, one.efficiency_interval) == (1, None)
    none = simulate("6x6/30", 3, goal="efficiency", seed=1)
    assert (none.wins, none.efficiency, none.efficiency_interval) == (0, None, None)
    lost = solve(Board.parse("*.\n.."), goal="efficiency")
    assert (lost.won, lost.actions, lost.guesses) == (False, [("reveal", (0, 0))], [])


@pytest.mark.native
def test_it_saves_clicks_and_the_result_does_not_depend_on_the_threads():
    one, three = (
        simulate("intermediate", 200, goal="efficiency", seed=26, threads=count) for count in (1, 3)
    )
    assert one.efficiency_interval == three.efficiency_interval
    assert one.efficiency > 1.16


def test_a_board_that_is_plain_to_see_takes_the_fewest_clicks():
    board = Board.parse("...\n...\n...\n.*.\n...\n...")
    game = Game(board)
    game.reveal(0, 0)
    game.reveal(4, 1)
    fewest, clicks = fewest_clicks(board, position=game.position).clicks, 0
    while not game.over:
        make(game, efficient_move(game.position))
        clicks += 1
    assert clicks == fewest


def test_the_words_give_the_plan_and_a_hint_adds_the_proof():
    move = efficient_move(ONE_FLAG)
    assert (move.action, move.cell, move.risk) == ("flag", (1, 2), 0)
    assert move.text == "To save clicks, flag (1, 2) and chord (2, 2): 2 clicks for 4 cells."
    told = hint(ONE_FLAG, goal="efficiency")
    assert (told.action, told.cell, told.risk, told.flagged) == ("flag", (1, 2), 0, False)
    assert told.text == f"{move.text} {deminer.explain(ONE_FLAG, (1, 2)).text}"
    assert told.steps[-1].are_mines
    flagged = ONE_FLAG.with_cell((1, 2), FLAG)
    assert hint(flagged, goal="efficiency").text.endswith("chord (2, 2): 1 click for 4 cells.")
    wrong = hint(flagged.with_cell((3, 3), FLAG), goal="efficiency")
    assert (wrong.action, wrong.cell, wrong.flagged) == ("flag", (3, 3), True)
    assert hint(ONE_FLAG).action == "reveal"


def test_no_number_on_a_cut_side_is_chorded():
    cells = Position.parse("01F?\n011?\n00??", mines=1).cells
    assert efficient_move(Position(cells, None)).action == "chord"
    cells = Position.parse("01F\n011\n0??", mines=1).cells
    for cut in ("right", "right,bottom", "all"):
        move = efficient_move(Position(cells, None, cut))
        assert move.cell != (1, 2)
        assert move.risk == 0


@pytest.mark.parametrize("doubted", [(1, 2), (2, 2), (2, 1), (3, 3)])
def test_a_click_keeps_clear_of_a_doubtful_cell(doubted):
    study = Study(ONE_FLAG.with_cell((1, 2), FLAG), doubtful=[doubted])
    move = study.hint("efficiency")
    assert move.cell != doubted
    assert (move.action, move.cell) != ("chord", (2, 2))
    assert move.caveats == ("This move is safe whatever the doubtful cells show.",)


def test_a_chord_that_rests_on_a_doubt_says_so():
    position = ONE_FLAG.with_cell((1, 2), FLAG)
    doubted = [tuple(cell) for cell in np.argwhere(position.cells >= 0).tolist()]
    move = Study(position, doubtful=doubted).efficient_move()
    assert (move.action, move.caveats) == ("chord", ("This move RESTS ON DOUBTFUL CELLS.",))


def test_a_firm_flag_for_a_doubtful_chord_says_so():
    position = Position.parse("?3?100\n??2100\n??2011\n1?212?\n??????", mines=6)
    move = Study(position, doubtful=[(3, 0)]).efficient_move()
    assert "flag (3, 1) and chord (3, 0)" in move.text
    assert move.caveats == ("This move RESTS ON DOUBTFUL CELLS.",)


def test_what_is_refused():
    board = Board.parse("..*")
    with pytest.raises(InvalidInput, match="goal must be one of win, efficiency"):
        solve(board, goal="speed")
    with pytest.raises(InvalidInput, match="a bot only opens cells"):
        simulate("beginner", 1, goal="efficiency", strategy=lambda position: (0, 0))
    with pytest.raises(InvalidInput, match="limit of 65,536 cells"):
        simulate("300x300/100", 1, goal="efficiency")
    for over in ("01?", "01X"):
        with pytest.raises(GameOver):
            efficient_move(Position.parse(over, mines=1))
