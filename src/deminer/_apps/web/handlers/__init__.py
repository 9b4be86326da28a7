"""What the pages ask of Python. It may change in any release, and imports no web framework.

A handler is a plain function of a request's keys, or of a file's bytes. It gives JSON's keys,
or a file.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from deminer._apps.web import _limits
from deminer._apps.web.handlers import analyse, odds, reading, records, review
from deminer._apps.web.handlers.play import Play
from deminer._services import engine
from deminer._services.engine.keys import Keys

Answer: TypeAlias = dict[str, Any] | bytes


class Handlers:
    def __init__(self) -> None:
        play = Play()
        self.of_keys: dict[str, Callable[[Keys], Answer]] = {
            "analyse/study": analyse.study,
            "analyse/worth": analyse.worth,
            "analyse/efficient": analyse.efficient,
            "analyse/why": analyse.why,
            "analyse/picture": analyse.picture,
            "analyse/typed": reading.typed,
            "analyse/example": reading.example,
            "play/open": play.open,
            "play/unfinished": play.unfinished,
            "play/deal": play.deal,
            "play/moves": play.moves,
            "play/again": play.again,
            "play/take-back": play.take_back,
            "play/hint": play.hint,
            "play/chances": play.chances,
            "play/verdict": play.verdict,
            "play/fewest": play.fewest,
            "play/record": play.record,
            "odds": odds.figures,
            "records": records.tables,
            "records/game": records.game,
        }
        self.of_files: dict[str, Callable[[bytes], Answer]] = {
            "analyse/read": reading.read,
            "analyse/correct": reading.corrected,
            "review/game": review.game,
            "review/graph": review.graph,
            "review/clicks": review.clicks,
            "review/shortest": review.shortest,
            "review/evf": review.evf,
        }

    def answer(self, name: str, body: bytes) -> str | bytes:
        """JSON's text, or a file."""
        if name in self.of_keys:
            found = self.of_keys[name](Keys(engine.decode(body), _limits.PAGES))
        else:
            found = self.of_files[name](body)
        return found if isinstance(found, bytes) else engine.encode(engine.plain(found))
