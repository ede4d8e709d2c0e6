"""A mesh that bends with a chain of links, as one smooth curve."""

from dataclasses import dataclass, field, replace

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.math.quaternions import rotate
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import unit


@dataclass
class Bending:
    """A component that bends a mesh to follow the Figure on the same entity.

    The figure's links must be of equal length, lie along +x and hinge about y.

    What is behind the first link stays still. Each hinge's corner is rounded off from the middle of
    one link to the middle of the next, which misses it by an eighth of a link for each radian.
    """

    straight: Mesh
    mesh: Mesh = field(init=False)  # its vertices and normals are rewritten in place

    def __post_init__(self) -> None:
        straight = self.straight
        self.mesh = replace(
            straight, vertices=straight.vertices.copy(), normals=straight.normals.copy()
        )

    def follow(self, figure: Figure, fraction: float) -> None:
        """Bend the mesh to the figure's shape `fraction` of the way through its last step."""
        before, after = (
            rotate(turns, (1, 0, 0)) for turns in (figure.previous_orientation, figure.orientation)
        )
        # What each hinge adds to the direction of all in front of it.
        kinks = np.diff((1 - fraction) * before + fraction * after, axis=0, prepend=[(1, 0, 0)])
        hinges, rest = figure.skeleton.joints, self.straight
        link = hinges[1, 0] - hinges[0, 0]
        past = rest.vertices[:, :1] - hinges[:, 0]
        rounded = np.clip(past / link + 0.5, 0, 1)
        levers = link * rounded**2 / 2 + np.maximum(past - link / 2, 0)

        along = unit(rounded @ kinks + (1, 0, 0))
        up = np.cross(along, (0, 1, 0))
        above = rest.vertices[:, 2:] - hinges[0, 2]
        self.mesh.vertices[:] = rest.vertices + levers @ kinks + above * (up - (0, 0, 1))
        self.mesh.normals[:] = (
            rest.normals[:, :1] * along + rest.normals * (0, 1, 0) + rest.normals[:, 2:] * up
        )


class BendingSystem(esper.Processor):
    def process(self, fraction: float) -> None:
        for _, (figure, bending) in esper.get_components(Figure, Bending):
            bending.follow(figure, fraction)


def install(world: World) -> None:
    world.add(Stage.SKIN, BendingSystem())
