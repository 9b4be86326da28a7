"""The games behind every form of the environment: their episodes, and what an agent sees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from deminer._apps.gym._reset import Options
from deminer._apps.gym._rules import Rules
from deminer._boards.generation import RADIUS
from deminer._kernel import backend
from deminer._kernel.batch import NO_ACTION, Batch, Event
from deminer._kernel.types import HIDDEN, Cells
from deminer.errors import GenerationFailed
from deminer.level import Level
from deminer.position import Position

Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int64]

GIVEN_INDEX: Final = -1

# When a reset gives up on finding a board that its own click leaves undecided. Raising these
# changes no episode: it only turns errors into episodes.
_MOST_BOARDS: Final = 10_000 if backend.BACKEND == "native" else 1000
_MOST_CELLS: Final = 2**26 if backend.BACKEND == "native" else 2**17
_BOARDS_IN_COMPANY: Final = 32  # Then one game goes on alone, so that a hopeless level fails soon.


class Outcomes(NamedTuple):
    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    won: Flags
    over: Flags
    any_over: bool


class Games:
    """`games` and `actions` are contiguous, and checked by the caller."""

    def __init__(self, rules: Rules, count: int, most_clicks: int | None = None) -> None:
        self.rules, self.count = rules, count
        self.batch = Batch(count, *rules.grid, min(most_clicks or rules.actions, rules.actions))
        self.everyone = np.arange(count, dtype=np.int64)
        self.all_true = np.ones(count, np.bool_)
        self.started = False
        self.rewards = np.array([rules.rewards.get(event.name.lower(), 0.0) for event in Event])
        self._first_clicks = np.full(count, NO_ACTION, np.int64)
        self._skipped = {"skipped_wins": np.zeros(count, np.int64)}
        if rules.recipe.start == "any":
            self._skipped["skipped_losses"] = np.zeros(count, np.int64)
        self._stepper = backend.vector.Stepper(self.batch)
        self.set_level(self.everyone, rules.level)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_stepper": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # A pickle's arrays may lie in memory that is read-only or shared, as under joblib or Ray.
        for holder in (vars(self), vars(self.batch), self._skipped):
            holder |= {key: a.copy() for key, a in holder.items() if isinstance(a, np.ndarray)}
        self._stepper = backend.vector.Stepper(self.batch)

    def require_start(self) -> None:
        if not self.started:
            raise ResetNeeded("there is no game yet: call reset")

    def level(self, game: int) -> Level:
        """The level of a game's episodes to come."""
        height, width, mines = self.batch.next_levels[game].tolist()
        return Level(width, height, mines)

    def set_level(self, games: Numbers, level: Level) -> None:
        self.batch.next_levels[games] = *level.shape, level.mines
        if click := self.rules.first_click_on(level):
            self._first_clicks[games] = click[0] * self.rules.grid[1] + click[1]

    def reset(self, games: Numbers, seeds: Sequence[int | None], options: Options) -> None:
        """A game whose seed is None goes on to its next episode. `seeds` is for all the games."""
        batch = self.batch
        for game in games.tolist():
            if (seed := seeds[game]) is None:
                batch.episodes[game] += np.uint64(1)
            else:
                batch.seeds[game], batch.episodes[game] = seed, 0
        if options.level:
            self.set_level(games, options.level)
        if options.given:
            board, cells = options.given
            for game in games.tolist():
                batch.take_up(game, cells, board.mask, board.numbers)
            batch.given[games] = True
            self._forget_skipped(games)
        else:
            self._begin(games, 0)
        self.started = True

    def restart(self, games: Numbers) -> None:
        """Go on to the next episode in each of these games."""
        self._begin(games, 1)

    def admit(self, actions: Numbers) -> bool:
        """Give NO_ACTION to the games that are over. False if another's action is off the grid."""
        return self._stepper.admit(actions)

    def step(self, actions: Numbers) -> None:
        """The outcomes are left in the batch's `events` and `over`."""
        # Dealing comes first, so that no game has moved if it fails or is interrupted.
        if self.rules.recipe.no_guess:
            self._deal_without_guesses(actions)
        else:
            self._stepper.deal(actions, RADIUS[self.rules.recipe.start])
        self._stepper.step(actions)
        if self.rules.guesses_only:
            self._stepper.open_safe()

    def outcomes(self) -> Outcomes:
        """Those of the last step, in new arrays."""
        rewards, flags = np.empty(self.count), np.empty((4, self.count), np.bool_)
        any_over = self._stepper.tell(self.rewards, rewards, flags)
        return Outcomes(rewards, flags[0], flags[1], flags[2], flags[3], any_over)

    def observe(
        self, cells: Cells, covered: Cells, out: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """Fill `cells` and `covered`, and return the observations: `cells`, or else `out`."""
        self._stepper.show(cells, covered)
        return self.rules.observer.observe(cells, self.batch.levels, out)

    def glimpse(self, games: Numbers) -> tuple[NDArray[Any], Cells]:
        """The observations and the action masks of some of the games."""
        cells = self.batch.cells[games]
        covered = np.equal(cells.reshape(len(games), -1), HIDDEN).view(np.int8)
        return self.rules.observer.observe(cells, self.batch.levels[games]), covered

    def notes(self, begun: Flags | bool) -> dict[str, Numbers]:
        """The info beside the masks. `begun` tells the games that this call has reset."""
        if self.rules.first_click is None and not self.rules.guesses_only:
            return {}
        index = np.where(self.batch.given, GIVEN_INDEX, self.batch.episodes.astype(np.int64))
        return {"index": index} | {name: counts * begun for name, counts in self._skipped.items()}

    def position(self, game: int) -> Position:
        self.require_start()
        return Position(self.batch.cells[self.batch.board(game)], int(self.batch.levels[game, 2]))

    def action_masks(self, game: int) -> Flags:
        self.require_start()
        return np.equal(self.batch.cells[game : game + 1].ravel(), HIDDEN)

    def _forget_skipped(self, games: Numbers) -> None:
        for counts in self._skipped.values():
            counts[games] = 0

    def _begin(self, games: Numbers, advance: int) -> None:
        self._stepper.cover(games, advance)
        if self.rules.first_click is None:
            return
        self._forget_skipped(games)
        try:
            self._make_first_clicks(games)
        except BaseException:
            self.batch.over[games] = True
            raise
        self.batch.clicks[games], self.batch.over[games] = 0, False

    def _make_first_clicks(self, games: Numbers) -> None:
        """Pass over the boards that the click decides."""
        batch, actions = self.batch, np.empty(self.count, np.int64)
        wins, losses = self._skipped["skipped_wins"], self._skipped.get("skipped_losses")
        rounds = 0
        while len(games):
            now = games if rounds < _BOARDS_IN_COMPANY else games[:1]
            actions.fill(NO_ACTION)
            actions[now] = self._first_clicks[now]
            self.step(actions)
            wins += batch.events == Event.WIN.value
            if losses is not None:
                losses += batch.events == Event.LOSS.value
            decided = now[batch.events[now] >= Event.WIN.value]
            self._stepper.cover(decided, 1)
            games, rounds = np.concatenate([decided, games[len(now) :]]), rounds + 1
            if rounds > _BOARDS_IN_COMPANY and len(decided):
                self._check_hope(int(decided[0]))

    def _check_hope(self, game: int) -> None:
        level, boards = self.level(game), sum(int(each[game]) for each in self._skipped.values())
        if boards >= min(_MOST_BOARDS, _MOST_CELLS // level.cells):
            cause = "with guesses_only " if self.rules.guesses_only else ""
            raise GenerationFailed(
                f"{cause}the first click decided {boards:,} boards of {level} in a row, "
                "so the agent has no move to make: try another level, or no first_click"
            )

    def _deal_without_guesses(self, actions: Numbers) -> None:
        batch = self.batch
        for game in np.flatnonzero(batch.fresh & (actions != NO_ACTION)).tolist():
            click = divmod(int(actions[game]), self.rules.grid[1])
            if batch.cells[game][click] == HIDDEN:
                height, width, mines = batch.levels[game].tolist()
                level, seed = Level(width, height, mines), int(batch.seeds[game])
                recipe = replace(self.rules.recipe, level=level, first_click=click, seed=seed)
                board = recipe.board(int(batch.episodes[game]))
                batch.lay(game, board.mask, board.numbers)
