"""The current world's solids, kept up to date on the GPU and grouped by how they are drawn."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

import moderngl
import numpy as np

from divesim.engine.render.programs import Programs
from divesim.engine.render.resources import OPAQUE, Copies
from divesim.engine.render.skins import SkinCopy, choose_levels
from divesim.engine.render.solids import InstancesCopy, MeshCopy, Pictures, Solid
from divesim.engine.render.view import View
from divesim.engine.scene import Instances, Mesh
from divesim.engine.scene.bending import Bending
from divesim.engine.surfaces.skin import Skin

AnySolid = TypeVar("AnySolid", bound=Solid)


class Drawables:
    scenery: list[MeshCopy]
    casters: list[MeshCopy]  # the scenery that casts shadows
    skins: list[SkinCopy]  # the opaque ones
    movers: list[Solid]  # the opaque skins, and all else that moves and is opaque
    ghosts: list[Solid]  # translucent solids, farthest first

    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        upload = partial(MeshCopy, programs, Pictures(programs.context))
        self._meshes = Copies(Mesh, upload)
        self._bent = Copies(Bending, lambda bending: upload(bending.mesh))
        self._instances = Copies(Instances, partial(InstancesCopy, programs))
        self._skins = Copies(Skin, partial(SkinCopy, programs))

    def update(self, view: View) -> None:
        self.scenery, bent = self._meshes.current(), self._bent.current()
        self.casters = [copy for copy in self.scenery if copy.mesh.casts_shadow]
        skins = [copy for copy in self._skins.current() if copy.opacity > 0]
        instances = [copy for copy in self._instances.current() if copy.opacity > 0]
        figures: list[SkinCopy | InstancesCopy] = [*skins, *instances]
        for mesh in bent:
            mesh.update()
        for figure in figures:
            figure.update()
        for skin in skins:
            skin.level = 0
        choose_levels(in_sight(view, skins), view, self._programs.settings.fine_skins)
        self.skins = [copy for copy in skins if copy.opacity >= 1]
        self.movers = [*(copy for copy in figures if copy.opacity >= 1), *bent]
        self.ghosts = [copy for copy in figures if copy.opacity < 1]
        self.ghosts.sort(key=lambda copy: -float(np.linalg.norm(copy.box.mean(axis=0) - view.eye)))

    def draw_ghosts(self, view: View, *switches: str) -> None:
        """Draw the translucent solids, each with its depth first so that it hides its far side."""
        context = self._programs.context
        context.enable_only(OPAQUE | moderngl.BLEND)
        for ghost in in_sight(view, self.ghosts):
            ghost.outline()
            ghost.draw("FINE", *switches)
        context.enable_only(OPAQUE)


def in_sight(view: View, solids: Sequence[AnySolid], margin: float = 0) -> list[AnySolid]:
    """Return the solids that may be visible, or are within `margin` metres of the view."""
    gaps = view.outside(np.reshape([solid.box for solid in solids], (-1, 2, 3)))
    return [solid for solid, gap in zip(solids, gaps, strict=True) if gap < margin]
