"""A figure's momentum, measured from its last two poses, and kept constant in free flight.

A first-order integrator lets a tumbling body's momentum drift by several percent. While nothing
touches the figure, each step cancels the drift by changing the velocity of the whole figure, toward
the momentum measured at the last contact. `correction` sums the size of those changes.
"""

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.kernels import kernel

MOMENTUM = np.dtype(
    [
        ("centre", float, 3),  # m
        ("velocity", float, 3),  # m/s
        ("angular", float, 3),  # kg m²/s, about the centre
        ("inertia", float, (3, 3)),  # kg m², of the present pose about the centre
        ("free_time", float),  # s since the figure was last touched
        ("kept", float, (2, 3)),  # the velocity and angular momentum that it should have
        ("unseen", float, (2, 3)),  # the last correction, which the poses do not show yet
        ("correction", float),  # kg m²/s, the sizes of all angular corrections added up
    ],
    align=True,
)
Vector = tuple[float, float, float]


@kernel
def measure(
    ids: Ints,
    mass: Floats,
    inertia: Floats,
    positions: Floats,
    rotations: Floats,
    last_positions: Floats,
    last_rotations: Floats,
    step: float,
    momenta: np.ndarray,
) -> None:
    """Fill `momenta` by finite differences of the two poses, then save the current as the last."""
    total = mass.sum()
    for sim in ids:
        out, position, last = momenta[sim], positions[sim], last_positions[sim]
        for i in range(3):
            now = before = 0.0
            for body in range(len(mass)):
                now += mass[body] * position[body, i] / total
                before += mass[body] * last[body, i] / total
            out.centre[i], out.velocity[i], out.angular[i] = now, (now - before) / step, 0.0
            for j in range(3):
                out.inertia[i, j] = 0.0
        for body in range(len(mass)):
            axes, last_axes, own = rotations[sim, body], last_rotations[sim, body], inertia[body]
            arm = _minus(position[body], out.centre)
            moved = _minus(position[body], last[body])
            orbit = _cross(arm, moved)
            spin = _times(own, _turn(last_axes, axes))
            spin_now, spin_before = _times(axes, spin), _times(last_axes, spin)
            for i in range(3):
                out.angular[i] += (
                    mass[body] * orbit[i] + (spin_now[i] + spin_before[i]) / 2
                ) / step
                row = _times(axes, _times(own, (axes[i, 0], axes[i, 1], axes[i, 2])))
                out.inertia[i, i] += mass[body] * (arm[0] ** 2 + arm[1] ** 2 + arm[2] ** 2)
                for j in range(3):
                    out.inertia[i, j] += row[j] - mass[body] * arm[i] * arm[j]
            for i in range(3):
                last[body, i] = position[body, i]
                for j in range(3):
                    last_axes[i, j] = axes[i, j]


@kernel
def keep(
    ids: Ints,
    loaded: bool,
    loads: Floats,
    contact_forces: Floats,
    root_origins: Floats,
    root_axes: Floats,
    root_velocities: Floats,
    gravity: float,
    step: float,
    momenta: np.ndarray,
) -> None:
    """Correct each root's velocity so that momentum is conserved in free flight.

    `root_velocities` holds the linear part in world axes, then the angular part in the root's own.
    """
    for sim in ids:
        out = momenta[sim]
        force = contact_forces[sim]
        if loaded or force[0] or force[1] or force[2] or loads[sim].any():
            out.free_time = 0.0
            continue
        out.kept[0, 2] -= gravity * step
        for i in range(3):
            if out.free_time == 0.0:
                out.kept[0, i], out.kept[1, i] = out.velocity[i], out.angular[i]
                out.unseen[0, i] = out.unseen[1, i] = 0.0
            out.unseen[0, i] = out.kept[0, i] - out.velocity[i] - out.unseen[0, i]
            out.unseen[1, i] = out.kept[1, i] - out.angular[i] - out.unseen[1, i]
        out.free_time += step
        missing = out.unseen[1]
        out.correction += np.sqrt(missing[0] ** 2 + missing[1] ** 2 + missing[2] ** 2)
        spin = _solve(out.inertia, missing)
        swing = _cross(spin, _minus(root_origins[sim], out.centre))
        for i in range(3):
            root_velocities[sim, i] += out.unseen[0, i] + swing[i]
            for j in range(3):
                root_velocities[sim, 3 + i] += root_axes[sim, j, i] * spin[j]


@kernel(inline="always")
def _minus(a: Floats, b: Floats) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _times(m: Floats, v: Vector) -> Vector:
    return (
        m[0, 0] * v[0] + m[0, 1] * v[1] + m[0, 2] * v[2],
        m[1, 0] * v[0] + m[1, 1] * v[1] + m[1, 2] * v[2],
        m[2, 0] * v[0] + m[2, 1] * v[1] + m[2, 2] * v[2],
    )


@kernel
def _turn(a: Floats, b: Floats) -> Vector:
    """Return the small rotation from axes `a` to axes `b`, as a vector in their own frame."""
    x = y = z = 0.0
    for i in range(3):
        x += (a[i, 2] * b[i, 1] - a[i, 1] * b[i, 2]) / 2
        y += (a[i, 0] * b[i, 2] - a[i, 2] * b[i, 0]) / 2
        z += (a[i, 1] * b[i, 0] - a[i, 0] * b[i, 1]) / 2
    arcsine = 1 + (x * x + y * y + z * z) / 6
    return x * arcsine, y * arcsine, z * arcsine


@kernel
def _solve(m: Floats, v: Floats) -> Vector:
    """Solve m x = v for a symmetric 3×3 matrix, by Cramer's rule."""
    a, b = (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2])
    c = (m[2, 0], m[2, 1], m[2, 2])
    x, y, z = _cross(b, c), _cross(c, a), _cross(a, b)
    size = a[0] * x[0] + a[1] * x[1] + a[2] * x[2]
    return (
        (x[0] * v[0] + x[1] * v[1] + x[2] * v[2]) / size,
        (y[0] * v[0] + y[1] * v[1] + y[2] * v[2]) / size,
        (z[0] * v[0] + z[1] * v[1] + z[2] * v[2]) / size,
    )
