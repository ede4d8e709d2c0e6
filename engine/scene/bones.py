"""A skeleton drawn as bones, for a figure that has no skin."""

from dataclasses import dataclass, replace

import esper
import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Figure, Skeleton
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import as_rotation
from divesim.engine.motion import figures
from divesim.engine.scene import Instances
from divesim.engine.scene.solids import BONE

STOUTNESS = 0.2  # a bone's width, as a share of its length
WIDEST = 0.04  # as a share of the whole skeleton's size


@dataclass
class Bones:
    """A component that poses bone Instances to follow the Figure on the same entity."""

    starts: Ints  # (bones,) segments
    ends: Ints
    from_start: Floats  # (bones, 3) m, from that segment's centre in its own axes
    from_end: Floats
    widest: float  # m
    instances: Instances

    @classmethod
    def of(cls, skeleton: Skeleton, colour: Floats, opacity: float) -> "Bones":
        joints, centres = skeleton.joints, skeleton.centres
        starts, ends, points = figures.bones(skeleton)
        return cls(
            starts,
            ends,
            joints[starts] - centres[starts],
            points - centres[ends],
            WIDEST * float(np.ptp(np.r_[joints, points], axis=0).max()),
            Instances(BONE, np.empty((0, 3)), np.empty((0, 4)), colours=colour, opacity=opacity),
        )

    def frozen(self) -> Instances:
        """Return a copy of the instances in their current pose."""
        return replace(self.instances)

    def follow(self, figure: Figure, fraction: float) -> None:
        position, orientation = figure.between(fraction)
        own = as_rotation(orientation[self.starts])
        start = position[self.starts] + own.apply(self.from_start)
        end = position[self.ends] + as_rotation(orientation[self.ends]).apply(self.from_end)
        along = own.apply(end - start, inverse=True)
        length = np.linalg.norm(along, axis=1) + 1e-9
        x, y, z = along.T
        aim = Rotation.from_euler("ZY", np.c_[np.arctan2(y, x), np.arctan2(np.hypot(x, y), z)])
        width = np.minimum(STOUTNESS * length, self.widest)
        self.instances.position = start
        self.instances.orientation = (own * aim).as_quat(scalar_first=True)
        self.instances.scale = np.c_[width, width, length]


class BonesSystem(esper.Processor):
    def process(self, fraction: float) -> None:
        for _, (figure, bones) in esper.get_components(Figure, Bones):
            bones.follow(figure, fraction)
