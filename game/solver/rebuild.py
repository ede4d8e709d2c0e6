"""Rebuilding the shipped techniques from the drills alone, as after a change to the body."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from divesim.game.apparatus.place import Place
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Dive
from divesim.game.dives.writer import file_name
from divesim.game.solver.batch import Batch
from divesim.game.solver.cache import shipped
from divesim.game.solver.estimate import momentum_needed
from divesim.game.solver.neighbours import family
from divesim.game.solver.solve import Solution

HALF_TWIST = 0.15  # how much harder each half twist makes a dive; tuned by eye


class Rebuild(Batch):
    """A batch that starts from no shipped technique, and names its files like the shipped ones."""

    def run(self, dives: Sequence[Dive], resume: bool = True) -> Iterator[Solution]:
        """Solve the dives from easy to hard, each starting from those rebuilt before it.

        Those that fail are tried again at the full effort, until a round gains nothing. A wave
        depends only on earlier waves, so the result is the same on one machine or many, and
        whether or not the run was stopped and resumed.
        """
        known: list[Dive] = []
        for effort in itertools.chain([1], itertools.repeat(self.effort)):
            results: dict[Path, Solution] = {}
            for wave in _waves(dives, self.diver):
                search = replace(self, effort=effort, known=tuple(known))
                for solution in Batch.run(search, wave, resume=True):
                    results[self.path(solution.dive)] = solution
                    if not solution.reason:
                        yield solution
                known += [x.dive for dive in wave if not (x := results[self.path(dive)]).reason]
            failed = [dive for dive in dives if results[self.path(dive)].reason]
            if not failed or (len(failed) == len(dives) and effort == self.effort):
                yield from (results[self.path(dive)] for dive in failed)
                return
            dives = failed

    def path(self, dive: Dive) -> Path:
        path = self.folder / file_name(dive)
        apart = path.with_stem(f"{path.stem}-{dive.approach_used}")
        return apart if apart.stem in shipped() else path

    def _earlier(self, dive: Dive) -> Solution | None:
        """Return an earlier result, preferring a refusal: any file is then from a later round."""
        return self._refused(dive) or self._solved(dive)


def shipped_without_techniques(place: Place | None = None) -> list[Dive]:
    """Return the shipped dives with only their number, place and approach, from `place` or all."""
    return [
        Dive(number=x.number, place=x.place, approach=x.approach_used if x.can_run else None)
        for x in shipped().values()
        if place in (None, x.place)
    ]


def _waves(dives: Sequence[Dive], diver: Diver) -> Iterator[list[Dive]]:
    """Yield the easiest dive of each family of take-offs, then the next of each, and so on."""

    def hardness(dive: Dive) -> float:
        return momentum_needed(dive, diver) * (1 + HALF_TWIST * dive.number.half_twists)

    families: dict[object, list[Dive]] = {}
    for dive in sorted(dives, key=hardness):
        families.setdefault(family(dive), []).append(dive)
    for wave in itertools.zip_longest(*families.values()):
        yield [dive for dive in wave if dive]
