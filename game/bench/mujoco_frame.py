"""Prints the milliseconds that MuJoCo's own renderer takes to draw and read the bare diver.

The diver is 15 ellipsoids, on a plain floor under one light, and every setting is MuJoCo's default.
This has its own process, because MuJoCo picks its OpenGL backend on import.
"""

import mujoco

from divesim.game.athlete.body import build_body
from divesim.game.bench.drawing import SIZE
from divesim.game.bench.measure import milliseconds, standard_setup


def main() -> None:
    body, spec = build_body(standard_setup().diver), mujoco.MjSpec()
    spec.visual.global_.offwidth, spec.visual.global_.offheight = SIZE
    for centre, radii in zip(body.skeleton.centres, body.radii, strict=True):
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_ELLIPSOID, size=radii, pos=centre)
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    spec.worldbody.add_light(pos=(2, -2, 5), dir=(-0.4, 0.4, -1))
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, *SIZE[::-1]) as renderer:

        def draw() -> None:
            renderer.update_scene(data)
            renderer.render()

        print(milliseconds(draw))


if __name__ == "__main__":
    main()
