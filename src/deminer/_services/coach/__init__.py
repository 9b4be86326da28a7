"""Advice, verdicts and the review of a game. Nothing here sees the mines or knows of a screen."""

from deminer._services.coach._advice import Advice, Chances, advise, after_loss, chances, comment
from deminer._services.coach._habits import Habits, Summary, habits, summarise
from deminer._services.coach._review import NOT_FAIR, Review, ReviewedMove, review, review_moves
from deminer._services.coach._verdicts import (
    MISTAKES,
    VERDICTS,
    Judgement,
    Verdict,
    judge,
    with_explosion,
)

__all__ = [
    "MISTAKES",
    "NOT_FAIR",
    "VERDICTS",
    "Advice",
    "Chances",
    "Habits",
    "Judgement",
    "Review",
    "ReviewedMove",
    "Summary",
    "Verdict",
    "advise",
    "after_loss",
    "chances",
    "comment",
    "habits",
    "judge",
    "review",
    "review_moves",
    "summarise",
    "with_explosion",
]
