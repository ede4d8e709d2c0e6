"""The seat and the cabin, as collision boxes and as props."""

import mujoco
import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import about
from divesim.engine.motion import Prop
from divesim.game.crash.scene import Panel


def add_panel(spec: mujoco.MjSpec, panel: Panel) -> None:
    size, middle, turn = _box(panel)
    box = spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_BOX, size=size / 2, pos=middle, quat=turn
    )
    box.solref[0], box.priority = panel.give, 1


def panel_prop(name: str, panel: Panel, frames: int) -> Prop:
    size, *pose = _box(panel)
    position, orientation = (np.tile(each, (frames, 1, 1)) for each in pose)
    return Prop(name, size[None], position, orientation, "box", panel.colour)


def _box(panel: Panel) -> tuple[Floats, Floats, Floats]:
    """Return a panel's size, centre and orientation."""
    start, end = (complex(*point) for point in panel.face)
    length, slope = abs(end - start), np.angle(end - start)
    middle = (start + end - 1j * (end - start) / length * panel.depth) / 2
    return (
        np.array([length, np.ptp(panel.across), panel.depth]),
        np.array([middle.real, np.mean(panel.across), middle.imag]),
        about((0, -1, 0), slope),
    )
