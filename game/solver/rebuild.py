"""Rebuilding the shipped techniques from the drills alone, as after a change to the body."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from game.content.dive import Dive
from game.content.diver import Diver
from game.content.place import Place
from game.solver.campaign import Campaign
from game.solver.estimate import momentum_needed
from game.solver.neighbours import family
from game.solver.repertoire import shipped
from game.solver.solve import Solution

HALF_TWIST = 0.15  # how much harder each half twist makes a dive; tuned by eye


def shipped_without_techniques(place: Place | None = None) -> list[Dive]:
    """The shipped dives of one place or of all, with only their number, place and approach."""
    return [
        Dive(number=x.number, place=x.place, approach=x.approach_used if x.can_run else None)
        for x in shipped().values()
        if place in (None, x.place)
    ]


def rebuild(campaign: Campaign, dives: Sequence[Dive]) -> Iterator[Solution]:
    """Solve the dives from easy to hard, each starting from those rebuilt before it.

    Those that fail are tried again in further rounds, which spend the campaign's effort, until a
    round gains nothing. A wave depends only on earlier waves, so the result is the same on one
    machine or many, and whether or not the run was stopped and resumed.
    """
    known: list[Dive] = []
    for effort in itertools.chain([1], itertools.repeat(campaign.effort)):
        before, refused = len(known), {}
        for wave in _waves(dives, campaign.diver):
            search = replace(campaign, effort=effort, known=tuple(known))
            found = {}
            for solution in search.run(wave, resume=True):
                (refused if solution.reason else found)[search.path(solution.dive)] = solution
                if not solution.reason:
                    yield solution
            known += [found[path].dive for path in sorted(found)]
        dives = [dive for dive in dives if search.path(dive) in refused]
        if not dives or (len(known) == before and effort == campaign.effort):
            yield from refused.values()
            return


def _waves(dives: Sequence[Dive], diver: Diver) -> Iterator[list[Dive]]:
    """The easiest dive of each family of take-offs, then the next of each, and so on."""

    def hardness(dive: Dive) -> float:
        return momentum_needed(dive, diver) * (1 + HALF_TWIST * dive.number.half_twists)

    families: dict[object, list[Dive]] = {}
    for dive in sorted(dives, key=hardness):
        families.setdefault(family(dive), []).append(dive)
    for wave in itertools.zip_longest(*families.values()):
        yield [dive for dive in wave if dive]
