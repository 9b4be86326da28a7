"""The games behind every form of the environment: their episodes, and what an agent sees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from deminer._apps.gym._reset import ResetOptions
from deminer._apps.gym._settings import Settings
from deminer._boards.generation import RADIUS
from deminer._kernel import backend
from deminer._kernel.batch import NO_ACTION, Batch, Event
from deminer._kernel.types import HIDDEN, Cells
from deminer.errors import GenerationFailed
from deminer.level import Level
from deminer.position import Position

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.int64]

GIVEN_INDEX: Final = -1

# When a reset gives up on finding a board that its own click leaves undecided. Raising these
# changes no episode: it only turns errors into episodes.
_MOST_BOARDS: Final = 10_000 if backend.BACKEND == "native" else 1000
_MOST_CELLS: Final = 2**26 if backend.BACKEND == "native" else 2**17
# After these, games redeal one at a time, so a hopeless level fails soon.
_JOINT_REDEALS: Final = 32


class Outcomes(NamedTuple):
    rewards: NDArray[np.float64]
    terminated: Bools
    truncated: Bools
    won: Bools
    over: Bools
    any_over: bool


class Games:
    """A batch of games. In its methods, `games` and `actions` are contiguous, checked arrays."""

    def __init__(self, settings: Settings, count: int, most_clicks: int | None = None) -> None:
        self.settings, self.count = settings, count
        self.batch = Batch(
            count, *settings.grid, min(most_clicks or settings.actions, settings.actions)
        )
        self.indices = np.arange(count, dtype=np.int64)
        self.all_true = np.ones(count, np.bool_)
        self.started = False
        self.rewards = np.array([settings.rewards.get(event.name.lower(), 0.0) for event in Event])
        self._first_clicks = np.full(count, NO_ACTION, np.int64)
        self._skipped = {"skipped_wins": np.zeros(count, np.int64)}
        if settings.recipe.start == "any":
            self._skipped["skipped_losses"] = np.zeros(count, np.int64)
        self._stepper = backend.vector.Stepper(self.batch)
        self.set_level(self.indices, settings.level)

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

    def set_level(self, games: Ints, level: Level) -> None:
        self.batch.next_levels[games] = *level.shape, level.mines
        if click := self.settings.first_click_on(level):
            self._first_clicks[games] = click[0] * self.settings.grid[1] + click[1]

    def reset(self, games: Ints, seeds: Sequence[int | None], options: ResetOptions) -> None:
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

    def restart(self, games: Ints) -> None:
        """Go on to the next episode in each of these games."""
        self._begin(games, 1)

    def admit(self, actions: Ints) -> bool:
        """Give NO_ACTION to the games that are over. False if another's action is off the grid."""
        return self._stepper.admit(actions)

    def step(self, actions: Ints) -> None:
        """The outcomes are left in the batch's `events` and `over`."""
        # Dealing comes first, so that no game has moved if it fails or is interrupted.
        if self.settings.recipe.no_guess:
            self._deal_without_guesses(actions)
        else:
            self._stepper.deal(actions, RADIUS[self.settings.recipe.start])
        self._stepper.step(actions)
        if self.settings.guesses_only:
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
        return self.settings.observer.observe(cells, self.batch.levels, out)

    def observe_some(self, games: Ints) -> tuple[NDArray[Any], Cells]:
        """The observations and the action masks of some of the games."""
        cells = self.batch.cells[games]
        covered = np.equal(cells.reshape(len(games), -1), HIDDEN).view(np.int8)
        return self.settings.observer.observe(cells, self.batch.levels[games]), covered

    def extras(self, begun: Bools | bool) -> dict[str, Ints]:
        """The keys of `info` besides the masks. `begun` marks the games that were just reset."""
        if self.settings.first_click is None and not self.settings.guesses_only:
            return {}
        index = np.where(self.batch.given, GIVEN_INDEX, self.batch.episodes.astype(np.int64))
        return {"index": index} | {name: counts * begun for name, counts in self._skipped.items()}

    def position(self, game: int) -> Position:
        self.require_start()
        return Position(self.batch.cells[self.batch.board(game)], int(self.batch.levels[game, 2]))

    def _forget_skipped(self, games: Ints) -> None:
        for counts in self._skipped.values():
            counts[games] = 0

    def _begin(self, games: Ints, advance: int) -> None:
        self._stepper.cover(games, advance)
        if self.settings.first_click is None:
            return
        self._forget_skipped(games)
        try:
            self._make_first_clicks(games)
        except BaseException:
            self.batch.over[games] = True
            raise
        self.batch.clicks[games], self.batch.over[games] = 0, False

    def _make_first_clicks(self, games: Ints) -> None:
        """Deal the next board wherever the first click wins or loses the game."""
        batch, actions = self.batch, np.empty(self.count, np.int64)
        wins, losses = self._skipped["skipped_wins"], self._skipped.get("skipped_losses")
        rounds = 0
        while len(games):
            now = games if rounds < _JOINT_REDEALS else games[:1]
            actions.fill(NO_ACTION)
            actions[now] = self._first_clicks[now]
            self.step(actions)
            wins += batch.events == Event.WIN.value
            if losses is not None:
                losses += batch.events == Event.LOSS.value
            decided = now[batch.events[now] >= Event.WIN.value]
            self._stepper.cover(decided, 1)
            games, rounds = np.concatenate([decided, games[len(now) :]]), rounds + 1
            if rounds > _JOINT_REDEALS and len(decided):
                self._check_redeal_limit(int(decided[0]))

    def _check_redeal_limit(self, game: int) -> None:
        level, boards = self.level(game), sum(int(each[game]) for each in self._skipped.values())
        if boards >= min(_MOST_BOARDS, _MOST_CELLS // level.cells):
            cause = "with guesses_only " if self.settings.guesses_only else ""
            raise GenerationFailed(
                f"{cause}the first click decided {boards:,} boards of {level} in a row, "
                "so the agent has no move to make: try another level, or no first_click"
            )

    def _deal_without_guesses(self, actions: Ints) -> None:
        batch = self.batch
        for game in np.flatnonzero(batch.fresh & (actions != NO_ACTION)).tolist():
            click = divmod(int(actions[game]), self.settings.grid[1])
            if batch.cells[game][click] == HIDDEN:
                height, width, mines = batch.levels[game].tolist()
                level, seed = Level(width, height, mines), int(batch.seeds[game])
                recipe = replace(self.settings.recipe, level=level, first_click=click, seed=seed)
                board = recipe.board(int(batch.episodes[game]))
                batch.lay(game, board.mask, board.numbers)
