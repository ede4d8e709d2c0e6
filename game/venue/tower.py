"""The tower: platforms on curved piers, with rails, galleries and stairs behind them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, box, card, merge, placed, quads, smooth, tiled
from divesim.game.apparatus.place import PLACES, Place
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue.paintings import signs
from divesim.game.venue.plan import PLATFORMS, SIDE_OVERHANG, Plan
from divesim.game.venue.rails import railing

STOREY = 2.5  # m between landings
WALKWAY = 1.1  # m wide: a gallery, a landing or a flight
STEPS = 14  # to a storey
RAIL_SETBACK = 1.2  # m from the front edge
MAT = rgb("#4d6f7d")

Centres = dict[Place, float]  # the y of each platform's centre line


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    return _on_both_walls(pool, plan, _tower)


def numbers(pool: Pool, plan: Plan) -> Mesh:
    """Build the signs that give each platform's height, on the sides of its pier."""
    picture = signs.numbers(tuple(f"{place.height:g}" for place in PLATFORMS), pool.colours.accent)
    return merge(_on_both_walls(pool, plan, _numbers), picture, reflected=False)


def _on_both_walls(
    pool: Pool, plan: Plan, parts: Callable[[Pool, Centres], Iterator[Mesh]]
) -> Iterator[Mesh]:
    if plan.tower:
        yield from parts(pool, plan.tower)
    if plan.side_tower:
        edge = (0, pool.width / 2 - SIDE_OVERHANG, 0)
        yield placed(merge(parts(pool, plan.side_tower)), -np.pi / 2, edge)


def _tower(pool: Pool, centres: Centres) -> Iterator[Mesh]:
    for place, y in centres.items():
        yield from _platform(pool, place, y)
    yield from _stairs(pool, centres)


def _pier_half_width(place: Place) -> float:
    return 0.3 * place.size[1]


def _platform(pool: Pool, place: Place, y: float) -> Iterator[Mesh]:
    length, width, thickness = place.size
    top, right, left = place.height, y - width / 2, y + width / 2
    yield tiled(box((-length, right, top - 0.03), (0, left, top), MAT), 0.25)
    yield box((-length, right, top - thickness), (0, left, top - 0.03), rgb(pool.colours.accent))
    pier = merge(_pier(pool, place, y))
    # Darker near the deck, which hides half of the sky from it.
    yield replace(pier, colours=pier.colours * np.interp(pier.vertices[:, 2:], (0, 3), (0.8, 1)))
    sides = (right + 0.06, left - 0.06)
    yield from railing([[(-RAIL_SETBACK, side, top), (-length, side, top)] for side in sides])


def _pier(pool: Pool, place: Place, y: float) -> Iterator[Mesh]:
    """Yield a pier, which rises from behind the pool's wall and sweeps out under the platform."""
    length, _, thickness = place.size
    half, concrete = _pier_half_width(place), rgb(pool.colours.tower)
    sweep = np.linspace(0, np.pi / 2, 12)
    underside, arch = place.height - thickness, min(3.6, place.height - 0.6)
    z = np.append(0, underside - arch + arch * np.sin(sweep))
    front = np.append(-3.8, -0.25 - 3.3 * np.cos(sweep))
    back = np.interp(z, (0, underside), (1.0 - length, 0.5 - length))

    def line(x: Floats, side: float) -> Floats:
        return np.column_stack([x, np.full_like(x, y + side * half), z])

    yield tiled(band(line(front, -1), line(back, -1), concrete), STOREY / 2)
    yield tiled(band(line(back, 1), line(front, 1), concrete), STOREY / 2)
    yield band(line(back, -1)[[0, -1]], line(back, 1)[[0, -1]], concrete)
    yield smooth(band(line(front, 1), line(front, -1), concrete))


def _numbers(pool: Pool, centres: Centres) -> Iterator[Mesh]:
    for place, y in centres.items():
        out, foot = _pier_half_width(place) + 0.02, place.height - 1.9
        lefts = [(-5.0, y - out, foot), (-3.6, y + out, foot)]
        rights = [(-3.6, y - out, foot), (-5.0, y + out, foot)]
        yield card(lefts, rights, 1.4, np.add(PLATFORMS.index(place), (0, 1)) / len(PLATFORMS))


def _stairs(pool: Pool, centres: Centres) -> Iterator[Mesh]:
    """Yield a gallery behind the platforms at each storey, and behind it a flight to the next."""
    concrete = rgb(pool.colours.tower)
    gates = {
        place.height: (y - place.size[1] / 2, y + place.size[1] / 2) for place, y in centres.items()
    }
    front = -PLACES["10m"].size[0]
    middle, back = front - WALKWAY, front - 2 * WALKWAY
    right = min(low for low, _ in gates.values())
    left = max(right + 6.0, *(high for _, high in gates.values()))
    head, foot = right + WALKWAY, right + WALKWAY + 0.27 * STEPS
    levels = [DECK_LEVEL, *np.arange(STOREY, max(gates) + 0.1, STOREY)]
    blocks, runs = [], []
    for y in (right, left - 0.3):
        blocks.append([(back - 0.3, y, 0), (back, y + 0.3, levels[-1])])
        blocks.append([(front - 0.3, y + 0.01, 0), (front - 0.01, y + 0.29, levels[-1] - 0.1)])
    for below, z in pairwise(levels):
        blocks.append([(middle, right, z - 0.25), (front, left, z)])
        blocks.append([(back, right, z - 0.25), (middle, head, z)])
        blocks.append([(back, foot, z - 0.25), (middle, left, z)])
        yield from _flight(pool, (back, middle), (foot, below), (head, z))
        runs += [[(back, foot, below), (back, head, z)]]
        gate = gates.get(z, (left, left))
        for start, corner, end in ((head, right, gate[0]), (foot, left, gate[1])):
            path = [(back, start, z), (back, corner, z), (front, corner, z), (front, end, z)]
            runs += list(in_pairs(path if abs(end - corner) > 0.1 else path[:-1]))
    lows, highs = np.swapaxes(blocks, 0, 1)
    yield box(lows, highs, concrete)
    yield from railing(runs)


def _flight(
    pool: Pool, sides: tuple[float, float], foot: tuple[float, float], head: tuple[float, float]
) -> Iterator[Mesh]:
    """Yield steps that climb towards -y between two values of x, from one (y, z) to another."""
    y, z = np.linspace(foot, head, STEPS + 1).repeat(2, axis=0).T
    steps = np.column_stack([y[:-1], z[1:]])
    outline = np.array([foot, head, head, foot]) + np.outer((-0.3, -0.3, 0.2, 0.2), (0, 1))
    near, far = (np.insert(steps, 0, x, axis=1) for x in sides)
    yield band(near, far, rgb(pool.colours.tower))
    near, far = (np.insert(outline, 0, x, axis=1) for x in sides)
    yield band(far[:2], near[:2], rgb(pool.colours.tower))
    yield quads([near, far, near[::-1], far[::-1]], rgb(pool.colours.accent))
