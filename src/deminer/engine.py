"""Questions and answers as JSON, for programs in other languages."""

from deminer._services.engine import Limits, Session, answer, decode, encode, refusal

__all__ = ["Limits", "Session", "answer", "decode", "encode", "refusal"]
