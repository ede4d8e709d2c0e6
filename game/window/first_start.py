"""The first start after an install, when Numba compiles: say so, and use a second core."""

import sys
from contextlib import AbstractContextManager

import numpy as np
from numba.core import event

from divesim.engine.ecs.bodies import Figure
from divesim.engine.render import caustics, spray
from divesim.engine.runtime.jobs import Job, Progress
from divesim.engine.scene.camera import UP
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.immersion import immerse
from divesim.engine.water.particles import Particles
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.surface import build_skin
from divesim.game.content import BUILT_IN
from divesim.game.content.reader import read
from divesim.game.simulation import water


def compiling_on_two_cores() -> AbstractContextManager[None]:
    """Return a context in which Numba's first compilation starts a second process to help.

    It does nothing if the kernels are in Numba's cache.
    """
    return event.install_listener("numba:compile", _Listener())


class _Listener(event.Listener):
    _begun = False

    def on_start(self, _: event.Event) -> None:
        if not self._begun:
            self._begun = True
            print("Compiling for this machine, which happens only once...", file=sys.stderr)
            Job(compile_ahead)  # not waited for: what it has not done in time is compiled here

    def on_end(self, _: event.Event) -> None:
        pass


def compile_ahead(progress: Progress) -> None:
    """Run the kernels that the window comes to last, so that it finds them in the cache."""
    diver = read(BUILT_IN / "divers" / "default.toml", Diver)
    body, skin = build_body(diver), build_skin(diver)
    centres = body.skeleton.centres
    figure = Figure.posed(body.skeleton, centres, np.tile((1.0, 0, 0, 0), (len(centres), 1)))
    fluid = FluidColumns.at_rest((-1.0, -1.0), (8, 8), 0.25, 5.0)
    immerse(figure, water.hull(body), fluid, 1.0)
    skin.follow(figure, 1.0)
    skin.tessellate(1.0).shape(skin.points)
    caustics.caustics(caustics.slopes(fluid.rise, fluid.foam, 1.0), fluid.foam, fluid, 8)
    drops = Particles.empty(1, seed=0)
    drops.count = 1
    spray.sprite_rows(drops, 0.0, UP)
