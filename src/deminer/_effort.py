"""How hard each strategy searches, and the fitted data that the search uses."""

from dataclasses import dataclass
from typing import Final

NETWORKS_VERSION: Final = 1


@dataclass(frozen=True, slots=True)
class Effort:
    """The limits of one search. They count work, never time, so that play repeats."""

    endgame_layouts: int = 0  # A position with no more layouts is searched to the end,
    endgame_work: int = 0  # unless that takes more work than this.
    width: int = 1  # the most candidates
    margin: float = 0  # how far, in percent, a candidate may trail by the policy
    rounds: int = 0  # of deeper search, for the candidates that stay close
    reach: float = 0  # In the first of them a position is expanded if its chance is 1 / reach.
    growth: float = 1  # of the reach, from round to round
    window: float = 0  # how far a candidate may trail and stay close, as a share of the best
    inner_width: int = 1  # The same limits, for positions inside the search.
    inner_margin: float = 0
    inner_layouts: int = 0
    prior_weight: float = 0
