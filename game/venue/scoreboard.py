"""The wall behind the tower: a mural, and the big screen."""

from collections.abc import Iterator

import numpy as np

from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import box, card, merge
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue.light import in_the_stands
from divesim.game.venue.paintings import signs
from divesim.game.venue.palette import PAINTED
from divesim.game.venue.plan import Plan

SCREEN = (8.0, 4.5)  # m
SCREEN_FOOT, SCREEN_Y = 4.4, -5.0  # m, its lower left corner: beside the tower in the wide shot
CASING = rgb("#23262e")


def build(pool: Pool, plan: Plan, start: float, height: float) -> Iterator[Mesh]:
    """Yield the screen, and the mural, which runs from y = `start` to the stands."""
    x, end = plan.low[0], plan.high[1]
    left, right = np.array([[x + 0.3, SCREEN_Y + out, SCREEN_FOOT] for out in (0, SCREEN[0])])
    kind = plan.in_use.kind.upper()
    event = f"{plan.in_use.height:g} m {kind}"
    picture = signs.screen(pool.venue.lettering, event, pool.colours.accent)
    yield merge([card(left, right, SCREEN[1])], picture, glow=1.4 * PAINTED)
    repeats = (end - start) / height / signs.MURAL_ASPECT
    foot = (x, start, DECK_LEVEL), (x, end, DECK_LEVEL)
    mural = card(*foot, height, (0, repeats), tint=in_the_stands(pool) ** 0.5)
    yield merge([mural], signs.mural(pool.colours.accent), glow=PAINTED)


def casing(plan: Plan) -> Iterator[Mesh]:
    x, top = plan.low[0], SCREEN_FOOT + SCREEN[1]
    low, high = SCREEN_Y - 0.2, SCREEN_Y + SCREEN[0] + 0.2
    yield box((x - 0.3, low, SCREEN_FOOT - 0.2), (x + 0.25, high, top + 0.2), CASING)
    for y in (low + 1, high - 1.4):
        yield box((x - 0.3, y, 0), (x - 0.05, y + 0.4, SCREEN_FOOT), CASING)
