"""The motors on a figure's hinges, which turn each servo's set point into a limited torque."""

import numpy as np

from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.runtime.kernels import kernel

MOTOR = np.dtype(
    [
        ("limit", float, 2),  # N m, in the negative and the positive direction
        ("fade", float, 2),  # N m s, the drop in the limit per rad/s in that direction
        ("stiffness", float),  # N m/rad, of its servo at a gain of 1
        ("damping", float),  # N m s, likewise
        ("range", float, 2),  # rad
    ],
    align=True,
)


@kernel
def drive(
    ids: Ints,
    motors: np.ndarray,
    powered: Bools,
    servos: np.ndarray,
    angles: Floats,
    rates: Floats,
    torques: Floats,
    efforts: Floats,
) -> None:
    """Compute each motor's torque, and keep in `efforts` the peak ratio of torque to limit."""
    for sim in ids:
        for axis in range(len(motors)):
            motor, servo, rate = motors[axis], servos[sim, axis], rates[sim, axis]
            torque = servo.stiffness * (servo.target - angles[sim, axis])
            torque += servo.damping * (servo.target_rate - rate)
            way = 1 if torque > 0 else 0
            speed = max(rate if way else -rate, 0.0)
            size = min(abs(torque), max(motor.limit[way] - motor.fade[way] * speed, 0.0))
            size *= servo.share if powered[axis] else 0.0
            torques[sim, axis] = size if way else -size
            efforts[sim] = max(efforts[sim], size / motor.limit[way])
