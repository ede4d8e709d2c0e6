"""A show's saved state: its place in the running order, the standings and the day's best."""

import logging
import time
from datetime import datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel, NonNegativeInt, PrivateAttr

from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.files import replacing

log = logging.getLogger(__name__)

INTERVAL = 3600  # s; after a longer break, a show starts again from its first round
MOST_BEST = 8


class Best(BaseModel):
    visitor: int  # the day's first is 1
    time: str
    dive: str
    score: float


class Record(BaseModel):
    fingerprint: str = ""  # of the programme
    saved: float = 0.0  # s since 1970
    played: NonNegativeInt = 0  # dives, over all the times that the show has come round
    tries: int = 0  # times that the next dive has been started
    scores: dict[str, list[float]] = {}
    muted: bool = False
    day: str = ""
    visitors: int = 0  # visitors' dives on that day
    best: list[Best] = []
    _path: Path | None = PrivateAttr(None)  # with none, as for a film, nothing is written

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            record = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            record = cls()
        except (OSError, ValueError):
            log.warning("%s cannot be read, so the standings and best scores start afresh", path)
            record = cls()
        record._path = path
        return record

    def resume(self, fingerprint: str) -> None:
        """Reset the running order, unless the programme is the same and the break was short."""
        if fingerprint != self.fingerprint or time.time() - self.saved > INTERVAL:
            self.fingerprint, self.played, self.tries, self.scores = fingerprint, 0, 0, {}

    def advance(self, name: str, score: float | None) -> None:
        """Record a dive's score, or None if it was skipped, and move on to the next."""
        if score is not None:
            self.scores.setdefault(name, []).append(score)
        self.played, self.tries = self.played + 1, 0
        self.save()

    def standings(self) -> list[tuple[int, str, float]]:
        """Return each competitor's rank, name and total. Equal totals share a rank."""
        totals = {name: round(sum(scores), 2) for name, scores in self.scores.items()}
        ranked = sorted(totals.items(), key=lambda item: -item[1])
        return [
            (1 + sum(other > own for other in totals.values()), name, own) for name, own in ranked
        ]

    def todays_best(self) -> list[Best]:
        if (today := f"{datetime.now():%Y-%m-%d}") != self.day:
            self.day, self.visitors, self.best = today, 0, []
        return self.best

    def add_visitor(self, dive: str, score: float) -> Best:
        earlier = self.todays_best()
        self.visitors += 1
        new = Best(visitor=self.visitors, time=f"{datetime.now():%H:%M}", dive=dive, score=score)
        if score > 0:
            self.best = sorted([*earlier, new], key=lambda best: -best.score)[:MOST_BEST]
        self.save()
        return new

    def save(self) -> None:
        if not self._path:
            return
        self.saved = time.time()
        try:
            with replacing(self._path, cache=True) as temporary:
                temporary.write_text(self.model_dump_json(indent=1), "utf-8")
        except Failure as failure:  # a full disk must not stop the show
            log.warning("%s", failure)
