"""The springboards and their stands. Sizes that the physics does not give were set by eye."""

from collections.abc import Iterator

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, box, merge, placed, quads, smooth, tube
from divesim.game.apparatus.board import Board
from divesim.game.apparatus.place import PLACES, Place
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.apparatus.springboard import MIDDLE, THICKNESS, WIDTH, fulcrum_place
from divesim.game.venue.palette import STEEL, WHITE
from divesim.game.venue.plan import Plan
from divesim.game.venue.rails import SIDES, railing

SPARE_FULCRUM = 5
SLICES, RIBS = 24, 4  # along a board that bends, and across its underside
ROLLER, WHEEL = 0.05, 0.17  # m, radii
FRAME_TOP, FRAME_FOOT = 0.22, 0.34  # m below the top of the board
RAIL_HEIGHT = FRAME_FOOT + 0.9  # m
LANDING = 0.6  # m, half the width of the floor under the higher stand
RAILS = (0.04 - LANDING, LANDING - 0.04)  # m, their y
GRIP, ENAMEL, RUBBER = rgb("#55aaa6"), rgb("#3f9a98"), rgb("#26292c")


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    """Yield all that stays still: the live boards' stands, and the other boards with theirs."""
    for y, fulcrum in plan.live:
        yield placed(merge(_stand(pool, plan.in_use, fulcrum)), 0, (0, y, 0))
    for place, y in plan.still_boards.items():
        parts = [plank(pool.board, place.height, slices=2), *_stand(pool, place, SPARE_FULCRUM)]
        yield placed(merge(parts), 0, (0, y, 0))


def plank(board: Board, level: float, slices: int = SLICES) -> Mesh:
    """Build a level board, with the top of its tip at x = 0."""
    x = np.linspace(-board.length, 0, slices + 1)
    depth = THICKNESS * np.interp(x, ((MIDDLE - 1) * board.length, 0), (1, board.taper))
    y, down = np.array(_section()).T[..., None]
    lines = np.stack(np.broadcast_arrays(x, y, level - down * depth), axis=-1)
    upper, lower = lines[:-1], lines[1:]
    underside = np.stack([lower[:, :-1], lower[:, 1:], upper[:, 1:], upper[:, :-1]], axis=2)
    parts = [band(lines[0], lines[-1], GRIP), quads(underside, ENAMEL)]
    for end, deep in ((x[0], depth[0]), (x[-1], depth[-1])):
        cap = np.clip((end - 0.03, end + 0.03), x[0], x[-1])
        low, high = (cap[0], -WIDTH / 2, level - deep), (cap[1], WIDTH / 2, level - 0.002)
        parts.append(box(low, high, ENAMEL))
    return merge(parts)


def _section() -> list[tuple[float, float]]:
    """Return the board's cross-section, round the ribs from one edge of the top to the other.

    Each point is a y and a share of the depth down.
    """
    half, deck, rib = WIDTH / 2, 0.35, 0.012
    flanks = [(-rib, deck), (0, 1.0), (rib, deck)]
    centres = np.linspace(-1, 1, RIBS) * (half - 1.5 * rib)
    ribs = [(y + across, down) for y in centres for across, down in flanks]
    return [(-half, 0), (-half, deck), *ribs, (half, deck), (half, 0)]


def _stand(pool: Pool, place: Place, fulcrum: float) -> Iterator[Mesh]:
    level, back = place.height, -pool.board.length
    front = back + fulcrum_place(pool.board, 1) + 0.2  # past the roller's travel
    top, foot, accent = level - FRAME_TOP, level - FRAME_FOOT, rgb(pool.colours.accent)
    for y in (-0.24, 0.18):
        yield box((back - 0.06, y, foot), (front, y + 0.06, top), WHITE)
        yield box((back - 0.04, y + 0.01, top), (back + 0.1, y + 0.05, level - THICKNESS), STEEL)
    yield tube((back + 0.03, -0.28, level - 0.08), (back + 0.03, 0.28, level - 0.08), 0.03, RUBBER)
    yield from _fulcrum(back + fulcrum_place(pool.board, fulcrum), level, accent)

    concrete, dry = rgb(pool.colours.tower), min(front, -pool.overhang) - 0.1
    if place == PLACES["1m"]:
        yield box((back, -0.34, 0), (dry, 0.34, foot), concrete)
        yield box((back - 0.45, -0.34, 0), (back, 0.34, (DECK_LEVEL + foot) / 2 + 0.08), concrete)
        return
    rear, floor = back - 0.5, foot - 0.16
    yield box((rear, -LANDING, floor), (front, LANDING, foot), accent)
    rake = (dry - back) / 4
    outline = [(back + rake, 0), (dry - rake, 0), (dry, floor), (back, floor)]
    near, far = (np.insert(outline, 1, y, axis=1) for y in (-0.3, 0.3))
    yield band(near[:2], near[:1:-1], concrete)
    yield band(far[1::-1], far[2:], concrete)
    yield band(far[[1, 2, 3, 0]], near[[1, 2, 3, 0]], concrete)
    yield from _ladder(rear, foot)
    yield from railing([[(rear, y, foot), (front - 0.04, y, foot)] for y in RAILS], RAIL_HEIGHT)


def _fulcrum(x: float, level: float, colour: Floats) -> Iterator[Mesh]:
    """Yield the roller on its carriage, and on the cameras' side the foot wheel that moves it."""
    z = level - THICKNESS - ROLLER
    yield box((x - 0.11, -0.3, level - FRAME_TOP), (x + 0.11, 0.3, z - 0.04), STEEL)
    yield from _drum(np.array([x, -0.43, z]), 0.71, ROLLER, STEEL)
    yield from _drum(np.array([x, -0.41, z]), 0.05, WHEEL - 0.035, colour)
    yield from _drum(np.array([x, -0.40, z]), 0.06, WHEEL, RUBBER)


def _drum(start: Floats, length: float, radius: float, colour: Floats) -> Iterator[Mesh]:
    """Yield a closed cylinder that runs along +y."""
    turns = np.linspace(0, 2 * np.pi, 13)
    rim = radius * np.column_stack([np.cos(turns), np.zeros_like(turns), np.sin(turns)])
    end = start + np.array([0, length, 0])
    yield smooth(band(end + rim, start + rim, colour))
    # Each face is five strips from one half of the rim to the other.
    yield band((start + rim)[:6], (start + rim)[11:5:-1], colour)
    yield band((end + rim)[11:5:-1], (end + rim)[:6], colour)


def _ladder(x: float, top: float) -> Iterator[Mesh]:
    foot, head = np.array([x - 0.8, 0, DECK_LEVEL]), np.array([x, 0, top])
    half = np.array([0.07, LANDING - 0.04, 0.015])
    treads = np.linspace(foot, head, 10)[1:-1]
    yield box(treads - half, treads + half, STEEL)
    runs = np.array([[foot, head]]) + np.outer(RAILS, (0, 1, 0))[:, None]
    yield tube(runs[:, 0], runs[:, 1], 0.04, STEEL, SIDES)
    yield from railing(runs, RAIL_HEIGHT)
