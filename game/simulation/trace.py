"""The trace: a dive's segments over time, as a NumPy file for outside analysis."""

from pathlib import Path

import numpy as np

from divesim.engine.motion import Motion
from divesim.engine.runtime.files import replacing
from divesim.game.athlete.body import Body
from divesim.game.motion.origin import protect_inputs


def write_trace(path: Path, motion: Motion, body: Body) -> None:
    protect_inputs(path, motion)
    (diver,) = motion.performers
    takeoff, entry = (motion.first(kind) for kind in ("takeoff", "entry"))
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(
            file,
            time=motion.time,
            segments=np.array(diver.skeleton.names),
            mass=body.mass,
            inertia=body.inertia,
            position=diver.position,
            orientation=diver.orientation,
            takeoff_time=takeoff.time if takeoff else np.nan,
            entry_time=entry.time if entry else np.nan,
        )
