"""The pipe update in Taichi, as a baseline. Prints its cost in milliseconds, as its last line.

It runs as a process of its own, because Taichi prints, and takes over signals, when it starts.
"""

import os

import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.water.fluid import COLUMN_STEP, FRICTION, update_pipes
from divesim.game.bench.measure import milliseconds
from divesim.game.bench.water import columns_and_head


def main() -> None:
    os.environ["TI_SKIP_VERSION_CHECK"] = "ON"  # or it contacts its makers
    import taichi as ti

    ti.init(arch=ti.cpu, offline_cache=False)
    columns, driving = columns_and_head()
    nx, ny = driving.shape
    height, rise, head = (ti.field(kind, (nx, ny)) for kind in (ti.f64, ti.f32, ti.f32))
    flow_x, flow_y = ti.field(ti.f32, (nx + 1, ny)), ti.field(ti.f32, (nx, ny + 1))
    head.from_numpy(driving)
    gain = GRAVITY * columns.depth * COLUMN_STEP / columns.spacing
    keep, per_width = 1 - FRICTION * COLUMN_STEP, 1 / columns.spacing

    @ti.kernel
    def update():  # type: ignore[no-untyped-def]  # Taichi refuses `-> None`
        for i, j in head:
            if i + 1 < nx:
                flow_x[i + 1, j] = keep * flow_x[i + 1, j] + gain * (head[i, j] - head[i + 1, j])
            if j + 1 < ny:
                flow_y[i, j + 1] = keep * flow_y[i, j + 1] + gain * (head[i, j] - head[i, j + 1])
        for i, j in height:
            inflow = ti.f64(flow_x[i, j]) - flow_x[i + 1, j] + flow_y[i, j] - flow_y[i, j + 1]
            rise[i, j] = ti.f32(inflow * per_width)
            height[i, j] = height[i, j] + inflow * per_width * COLUMN_STEP

    for _ in range(3):
        update()
        update_pipes(columns, driving)
    np.testing.assert_allclose(height.to_numpy(), columns.height, atol=1e-8)
    print(milliseconds(update))


if __name__ == "__main__":
    main()
