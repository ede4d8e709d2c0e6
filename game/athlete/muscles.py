"""The range and the strength of each of a diver's joints."""

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.physics.motors import MOTOR
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import AXES, AXES_NAMED

REFERENCE_SIZE = 69.6 * 1.732  # kg m, the gymnast whose torques the joint table holds
# Static peaks understate what a jump uses. docs/control.md gives the calibration.
DYNAMIC_STRENGTH = 1.6
SEX_STRENGTH = {"male": 1.0, "female": 0.88}
SERVO_TIME = 0.04  # s, damping over stiffness at gains of 1


def ranges_of(diver: Diver) -> Floats:
    """Return the least and the greatest angle of each axis, in degrees."""
    ranges = np.array([axis.range for axis in AXES], float)
    for joint in sorted(diver.joints, key=lambda joint: len(joint.name)):  # _l or _r takes priority
        if joint.range:
            ranges[AXES_NAMED[joint.name]] = joint.range
    return ranges


def muscles_of(diver: Diver) -> np.ndarray:
    """Return a MOTOR for each axis, scaled to the diver's size, sex and strength."""
    size = diver.mass * diver.height / REFERENCE_SIZE
    peak = np.array([axis.torque for axis in AXES]) * size * SEX_STRENGTH[diver.sex]
    for joint in diver.joints:
        peak[AXES_NAMED[joint.name]] *= joint.strength
    muscles = np.zeros(len(AXES), MOTOR)
    muscles["limit"] = peak * DYNAMIC_STRENGTH * diver.strength
    muscles["fade"] = muscles["limit"] / [axis.speed for axis in AXES]
    muscles["damping"] = [axis.damping * size for axis in AXES]
    muscles["stiffness"] = muscles["damping"] / SERVO_TIME
    muscles["range"] = np.radians(ranges_of(diver))
    return muscles
