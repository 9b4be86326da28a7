"""Questions and answers as JSON, for programs in other languages."""

from deminer._services.engine import QUESTIONS, Limits, Session, answer, decode, encode, refusal

__all__ = ["QUESTIONS", "Limits", "Session", "answer", "decode", "encode", "refusal"]
