import asyncio
import threading

import numpy as np
import pytest

from deminer import FLAG, HIDDEN, Board, Level, grade
from deminer._kernel import interrupt
from deminer._services import coach
from deminer._services.playing import saving
from deminer._services.playing.attempt import Attempt, Dealer
from deminer.game import Game
from deminer.records import Records

pytest.importorskip("textual")

from textual.events import Click, MouseDown, MouseUp

from deminer._apps.terminal.screen import Minesweeper


class Player:
    """Drives the game through Textual's pilot, and reads what is on the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.view = pilot, pilot.app, pilot.app.view

    @property
    def game(self):
        return self.app.attempt.game

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    def sees(self, text):
        return text in " ".join(" ".join(self.lines).split())

    def symbols(self, row):
        start, width = self.view.margin, self.view.cell_width * self.game.level.width
        return self.lines[2 + row][start : start + width].split()

    async def press(self, keys):
        await self.pilot.press(*keys.split())
        await self.settle()

    async def click(self, row, col, button=1, **how):
        x = self.view.margin + col * self.view.cell_width + 1
        scrolled = self.view.scroll_offset
        offset = x - scrolled.x, row + 1 - scrolled.y
        # What `pilot.click` does, which takes a button only in the newest Textual.
        await self.pilot._post_mouse_events(
            [MouseDown, MouseUp, Click], self.view, offset, button=button, **how
        )
        await self.settle()

    async def settle(self):
        await self.app.workers.wait_for_complete()
        await self.pilot.pause()


def playing(start):
    """Makes a test of a script that plays at 80x24 on a level, or a board with spaces for lines."""

    def decorate(script):
        async def run():
            if "/" in start:
                attempt = Dealer().deal(Level.parse(start), seed=1)
            else:
                attempt = Attempt.on(Game(Board.parse(start.replace(" ", "\n"))))
            async with Minesweeper(attempt).run_test(size=(80, 24)) as pilot:
                await pilot.pause()
                await script(Player(pilot))

        return lambda: asyncio.run(run())

    return decorate


@playing("*... .... ..*.")
async def test_a_game_is_won_by_keyboard(player):
    await player.press("h space up left f")
    assert player.symbols(0) == ["F", "■", "■", "■"]
    assert player.sees("Mines 1 Time 0:0")
    await player.press("j down l right f k h c j l l enter")
    assert player.sees("You won. Time")
    assert player.sees("3BV 3,")
    assert player.sees("clicks 5, efficiency 60%")
    await player.press("f space question_mark")
    assert player.sees("clicks 5,")


@playing("*... .... ..*.")
async def test_a_game_is_won_by_mouse(player):
    await player.click(5, 1)
    await player.click(0, -1)
    assert player.app.attempt.record.clicks == 0
    await player.click(1, 1)
    await player.click(0, 0, button=3)
    await player.click(2, 2, control=True)
    assert player.game.cells[0, 0] == player.game.cells[2, 2] == FLAG
    await player.click(1, 1, button=2)
    await player.click(1, 2)
    assert player.sees("You won.")
    assert player.sees("The fewest that win from that start are")


@playing("..*..*")
async def test_a_loss_gets_a_verdict_and_shows_the_mines(player):
    await player.click(0, 0)
    await player.click(0, 4, button=3)
    await player.click(0, 2)
    assert player.sees("You lost.")
    assert player.sees("(0, 2) was provably a mine")
    assert player.symbols(0) == ["1", "X", "■", "!", "*"]


@playing("*...*.*")
async def test_hints_and_probabilities(player):
    await player.click(0, 1)
    await player.press("p")
    assert player.symbols(0) == ["50", "1", "50", "■", "■", "■", "■"]
    assert player.sees("■ 50.0%")
    await player.press("question_mark")
    assert player.sees(f"The best guess is {player.view.cursor}")
    await player.click(0, 2)
    assert player.symbols(0) == ["*", "1", "1", "*", "■", "■"]
    await player.press("p")
    assert player.symbols(0) == ["■", "1", "1", "■", "■", "■"]


@playing("..*..")
async def test_a_hint_gives_its_reason_and_the_panel_follows_the_flags(player):
    await player.click(0, 0)
    await player.press("question_mark")
    assert player.view.cursor in [(0, 3), (0, 4)]
    assert player.sees("is safe")
    assert player.sees("Cells left 3")
    assert player.sees("Blind risk 33.3%")
    await player.press("f")
    assert player.sees("Mines left 0")
    await player.click(0, 2, button=3)
    assert player.sees("Too many flags")
    assert player.sees("Mines -1")


@playing("30x16/99")
async def test_expert_fits_80x24_and_survives_a_resize(player):
    assert all(player.symbols(row) == ["■"] * 30 for row in range(16))
    assert player.view.max_scroll_x == player.view.max_scroll_y == 0
    assert player.sees("q save and quit")
    await player.press("space")
    assert player.game.cells[8, 15] == 0
    before = player.lines[1:18]
    for size in ((30, 10), (5, 3), (160, 50), (80, 24)):
        await player.pilot.resize_terminal(*size)
        await player.settle()
    assert player.lines[1:18] == before


@playing("2000x1000/1")
async def test_a_large_board_scrolls_under_its_labels(player):
    await player.press("J J J L L L f")
    assert player.view.cursor == (524, 1024)
    assert any(line.startswith("524") and " F" in line for line in player.lines)
    assert player.sees("1020")
    await player.click(520, 1010, button=3)
    assert np.argwhere(player.game.cells != HIDDEN).tolist() == [[520, 1010], [524, 1024]]
    player.app.attempt.record.start = "any"
    await player.press("p")
    assert player.sees("past the limit")


@playing("30x16/99")
async def test_a_new_game_asks_before_it_drops_one_in_progress(player):
    first = player.game
    await player.press("space n j n")
    assert player.game is first
    assert player.sees("Press n again")
    await player.press("n")
    assert (player.game.state, player.game.level) == ("ready", first.level)
    assert ([game.given_up for game in Records().latest()], list(saving.saved())) == ([True], [])


@playing("..*..*")
async def test_each_move_is_saved_and_another_window_s_are_shown(player):
    await player.click(0, 0)
    [there] = saving.saved()
    there.play("flag", (0, 2))
    saving.save(there)
    for _ in range(200):  # The next saving of the clock brings it in.
        if not player.sees(saving.ELSEWHERE):
            await player.pilot.pause(0.1)
    assert player.sees(saving.ELSEWHERE)
    await player.click(0, 5, button=3)
    assert player.symbols(0) == ["1", "F", "■", "■", "F"]
    assert next(saving.saved()).game.position == player.game.position


@playing("9x9/10")
async def test_a_game_that_is_left_by_the_menu_is_kept_with_its_clock_stopped(player):
    await player.press("space v j enter")
    left, _ = player.app.played
    assert (left.in_progress, left.seconds) == (True, left.record.milliseconds / 1000)


@playing("9x9/10")
async def test_choosing_a_level(player):
    await player.press("v j enter")
    assert player.sees("intermediate 16x16/40")
    await player.press("v tab [ b enter")
    assert player.sees("Unknown level '[b'")
    await player.press("tab space down enter tab")
    player.app.focused.value = "8x8/9"
    await player.press("enter space")
    assert player.sees("8x8/9, no guess")
    assert player.game.cells[4, 4] == 0
    await player.press("v escape")
    assert player.game.cells[4, 4] == 0
    await player.press("v shift+tab enter down down enter")
    await player.press("enter space")
    assert (player.sees("9x9/10, medium"), grade(player.game.board).difficulty) == (True, "medium")


@playing("..*..*")
async def test_no_line_breaks_inside_a_cell_s_name(player):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coach, "advise", lambda *_: coach.Advice("(10, 12) " * 20))
        await player.press("question_mark")
    for width in (80, 61):
        await player.pilot.resize_terminal(width, 24)
        assert sum(line.count("(10, 12)") for line in player.lines) == 20
    assert not player.sees("pgdn")


@playing("..*..*")
async def test_a_long_hint_scrolls(player):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coach, "advise", lambda *_: coach.Advice("first " + "word " * 100 + "last"))
        await player.press("question_mark")
    assert (player.sees("first"), player.sees("last")) == (True, False)
    assert player.sees("pgdn more")
    await player.press("pagedown")
    assert player.sees("last")
    await player.press("f question_mark")
    assert player.sees("the best first click")


@playing("..*..*")
async def test_a_slow_hint_holds_no_key_up_and_a_move_stops_it(player):
    def think_for_ever(*arguments):
        while not threading.Event().wait(0.01):
            interrupt.poll()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coach, "advise", think_for_ever)
        await player.pilot.press("question_mark", "h")
        assert (player.sees("Thinking"), player.view.cursor) == (True, (0, 2))
        await player.press("f")
        assert not player.sees("Thinking")


@playing("..*..*")
async def test_a_loss_is_reviewed_taken_back_and_played_again(player):
    await player.press("u r a")
    await player.click(0, 0)
    await player.click(0, 2)
    assert player.sees("r review, a page at a time a the same board again u take back")
    await player.press("r")
    assert player.sees("[1/2] 1 blunder")
    await player.press("r")
    assert player.sees("[2/2] Move 2")
    assert (player.symbols(0)[:2], player.symbols(0)[-1]) == (["1", "X"], "■")
    await player.press("u")
    assert player.symbols(0) == ["1", "■", "■", "■", "■"]
    await player.click(0, 3)
    await player.click(0, 4)
    assert player.sees("Not ranked: take-back and chosen board")
    assert [entry.won for entry in Records().latest()] == [True, False]
    await player.press("u")
    assert player.game.state == "won"
    await player.press("a")
    assert player.symbols(0) == ["■"] * 6


@playing("..*.*.. .......")
async def test_each_step_of_a_hint_is_marked(player):
    await player.click(0, 0)
    await player.click(1, 2)
    steps = coach.advise(player.game.position).proof.steps
    await player.press("question_mark")
    assert player.app.attempt.history.aids == {"hint", "chosen board"}
    assert len(steps) > 1
    for number, step in enumerate(steps, 1):
        await player.press("question_mark")
        assert player.sees(f"Step {number} of {len(steps)}: {step.text}")
        assert player.view.clues == set(step.clues)
        marked = {player.lines[2 + row][4 + 3 * col] for row, col in step.cells}
        assert marked == {"*" if step.are_mines else "S"}


@playing("30x16/99")
async def test_chances_that_touch_are_told_apart_without_colour(player):
    player.view._has_small_digits = True  # whatever the encoding of this test run's own output
    await player.press("p")
    assert "probabilities" not in player.app.attempt.history.aids
    await player.press("space")
    assert "probabilities" in player.app.attempt.history.aids
    chances = player.view.chances
    for row, col in np.argwhere((chances.of_a_mine % 1 > 0) & ~chances.unclued).tolist():
        digits = ("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉")[col % 2]
        tens, units = map(digits.index, player.lines[2 + row][3 + 2 * col :][:2])
        assert abs(10 * tens + units - 100 * chances.of_a_mine[row, col]) <= 1
    assert any("₂" in line or "²" in line for line in player.lines[2:18])


@playing("..*..")
async def test_a_take_back_puts_the_cursor_on_the_move_that_it_undid(player):
    await player.click(0, 0)
    await player.click(0, 2)
    await player.press("l l u")
    assert (player.view.cursor, player.game.over) == ((0, 2), False)
