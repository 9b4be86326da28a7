"""Advice, verdicts and the review of a game. Only clicks are judged with the mines in view."""

from deminer._services.coach._advice import Advice, Chances, advise, after_loss, chances, comment
from deminer._services.coach._clicks import ClickHabits, ClickJudge, ClickReview, Loss, click_habits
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
    "ClickHabits",
    "ClickJudge",
    "ClickReview",
    "Habits",
    "Judgement",
    "Loss",
    "Review",
    "ReviewedMove",
    "Summary",
    "Verdict",
    "advise",
    "after_loss",
    "chances",
    "click_habits",
    "comment",
    "habits",
    "judge",
    "review",
    "review_moves",
    "summarise",
    "with_explosion",
]
