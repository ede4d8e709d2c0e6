"""A hall: walls, and a vaulted roof on trusses with lamps.

Its faces look inward only, so a camera that leaves the hall still sees in.
"""

from collections.abc import Iterator

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, box, card, merge, pictured, quads, reverse
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue import scoreboard
from divesim.game.venue.deck import outline
from divesim.game.venue.paintings import interior
from divesim.game.venue.palette import LAMP, PAINTED, X, Z
from divesim.game.venue.plan import Plan
from divesim.game.venue.stands import bowl_of

LEAST_EAVES = 16.0  # m, which leaves the 10 m platform its headroom
RISE = 6.0  # m from the eaves to the crown
BAY = 7.0  # m between trusses, roughly
TRUSS = 1.8  # m deep
FACETS = 12  # across the vault
MURAL = 11.0  # m high
LAMPLIGHT = rgb("#fff6e6")


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    bowl = bowl_of(pool, plan)
    low = np.subtract(plan.low, (0.35, bowl.depth + 0.05))
    high = np.add(plan.high, bowl.depth + 0.05)
    eaves = max(LEAST_EAVES, bowl.top + 5.5)
    share = np.linspace(0, 1, FACETS + 1)
    arch = np.column_stack(
        [0 * share, low[1] + share * (high - low)[1], eaves + 4 * RISE * share * (1 - share)]
    )
    bays = np.linspace(low[0], high[0], round((high - low)[0] / BAY) + 1)
    arches = arch + np.outer(bays, X)[:, None]
    daylight = pool.colours.sky if pool.venue.time == "day" else interior.NIGHT

    yield from scoreboard.build(pool, plan, plan.low[1], MURAL)
    yield merge(_lamps(arches[1:-1]), glow=LAMP)
    yield merge(_trusses(arches[1:-1]), interior.truss(), glow=PAINTED, reflected=False)
    shell = [*_walls(low, high, eaves, arches), _roof(arches)]
    yield merge(shell, interior.bay(pool.colours.accent, daylight), glow=PAINTED)
    floor = band(
        outline(low - 500, high + 500), outline(plan.low, plan.high), 0.3 * rgb(pool.colours.deck)
    )
    yield merge([*scoreboard.casing(plan), floor], reflected=False)


def _lamps(arches: Floats) -> Iterator[Mesh]:
    """Yield a strip lamp under each joint of each truss."""
    banks = arches[:, 1:-1] - (TRUSS + 0.1) * Z
    half = (0.9, 0.22, 0.06)
    yield box(banks - half, banks + half, LAMPLIGHT)


def _trusses(arches: Floats) -> Iterator[Mesh]:
    """Yield two webs for each truss, which meet below in a V."""
    panels = round(np.linalg.norm(arches[0, 1] - arches[0, 0]) / TRUSS / interior.TRUSS_ASPECT)
    for arch in arches:
        for side in (-0.7, 0.7):
            web = pictured(band(arch - TRUSS * Z, arch + side * X, 1.0), (0, panels))
            yield from (web, reverse(web))


def _walls(low: Floats, high: Floats, eaves: float, arches: Floats) -> Iterator[Mesh]:
    foot = outline(low, high)[::-1]
    bays = np.round(np.linalg.norm(np.diff(foot, axis=0), axis=1) / BAY)
    yield card(foot[:-1], foot[1:], eaves - DECK_LEVEL, np.outer(bays, (0, 1)), interior.WALL)
    for gable in (arches[0], arches[-1, ::-1]):
        level = np.column_stack([gable[:, :2], np.full(len(gable), eaves)])
        yield pictured(band(level, gable, 1.0), (0.1, 0.1), interior.ROOF)


def _roof(arches: Floats) -> Mesh:
    """Build the roof. Each facet runs the hall's length, and shows the picture once in each bay."""
    start, end = arches[0], arches[-1]
    facets = quads(np.stack([start[1:], end[1:], end[:-1], start[:-1]], axis=1), 1.0)
    return pictured(facets, (0, len(arches) - 1), interior.ROOF)
