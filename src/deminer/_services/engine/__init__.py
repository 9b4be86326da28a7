"""Questions and answers as JSON, for programs in other languages.

Nothing here reads, writes or opens a path: a command or a server carries the bytes.
"""

from deminer._io.json_text import decode, encode, plain
from deminer._services.engine._questions import QUESTIONS, answer, refusal
from deminer._services.engine._session import Session
from deminer._services.engine.keys import Limits

__all__ = [
    "QUESTIONS",
    "Limits",
    "Session",
    "answer",
    "decode",
    "encode",
    "plain",
    "refusal",
]
