"""A scene, run in MuJoCo and recorded as a Motion.

A scene with a vehicle is run, and shown, in that vehicle's frame. There, each segment feels the
deceleration as a pull forward in proportion to its mass, which is the same motion exactly.
"""

from dataclasses import replace

import mujoco
import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Channel, Motion, Performer, kinematics
from divesim.engine.physics.articulation import FIRST, Articulation
from divesim.engine.runtime.errors import Failure
from divesim.engine.scene.shapes import unit
from divesim.game.athlete.diver import Diver
from divesim.game.crash import belts, cabin, passive_body
from divesim.game.crash.canopy import AIR, Parachute
from divesim.game.crash.dummy import usual_build
from divesim.game.crash.framing import corners, framed
from divesim.game.crash.neck import neck_motion
from divesim.game.crash.scene import Scene
from divesim.game.motion.performers import diver_performer

FRAME, STEPS = 0.001, 4  # s between frames, and the steps in each
STEP = FRAME / STEPS
SETTLING = 0.3  # s for which a body sinks into its seat before the belts go on
# The time constants of flesh and of a joint's stop, and the friction of cloth. Tuned by eye.
FLESH, STOP = 0.008, 0.01  # s
FRICTION = 0.4
MEASURED = ("head", "chest", "pelvis")


def simulate(scene: Scene, build: Diver | None = None) -> Motion:
    """Run a scene with this build, or else its own, or else the 50th-percentile man's."""
    return _Run(scene, build or scene.body or usual_build()).motion()


class _Run:
    def __init__(self, scene: Scene, build: Diver) -> None:
        self._scene, self._build = scene, build
        self._way = unit(np.array(scene.direction, float))
        spec = _empty_model(scene)
        if scene.neck:
            self._skeleton, start = passive_body.add_neck(spec, scene.neck, build)
        else:
            self._skeleton, start = passive_body.add_whole_body(spec, scene, build)
        for panel in scene.panel.values():
            cabin.add_panel(spec, panel)
        bare = Articulation(spec.compile(), start)
        if scene.panel or scene.neck:
            bare.batch.step(nstep=round(SETTLING / STEP))
            _check(bare)
        start = bare.batch.qpos[0]

        skin_points, poses = passive_body.skin_points(build), bare.pose()
        self._belts = {
            name: belts.routed(name, x, skin_points, poses) for name, x in scene.belt.items()
        }
        routes, self._lines = list(self._belts.values()), list(self._belts)
        makes = [(belt.stiffness, belt.slack, belt.limit) for belt in scene.belt.values()]
        self._parachute = None
        if scene.canopy:
            self._parachute = Parachute(spec, scene.canopy, skin_points, poses, self._way)
            routes += self._parachute.routes
            makes += [(scene.canopy.stiffness, 0, np.inf)] * 2
            self._lines += ["left riser", "right riser"]
            start = np.r_[start, 0, 0, 0]
        for route in routes:
            route.add_to(spec)

        self._figure = figure = Articulation(spec.compile(), start)
        self._lengths = figure.batch.bind("ten_length")[0]
        if not scene.vehicle:
            figure.batch.qvel[0, :3] = scene.speed * self._way
        if scene.canopy:
            figure.batch.qvel[0, -3:] = scene.speed * self._way
        figure.batch.forward()
        self._webbing = belts.Webbing(self._lengths, makes)

    def motion(self) -> Motion:
        scene = self._scene
        time = FRAME * np.arange(round(scene.duration / FRAME) + 1)
        position, orientation, tension = map(np.array, zip(*map(self._frame, time), strict=True))
        poses = position, orientation
        own = position[:, self._figure.segments], orientation[:, self._figure.segments]
        if scene.neck:
            figure = Performer("subject", self._skeleton, *own, mass=self._figure.mass)
            motion = neck_motion(time, figure, self._build)
        else:
            figure = diver_performer("occupant" if scene.vehicle else "jumper", self._build, *own)
            props = [
                *(x.prop(f"{n} belt", poses, scene.belt[n].colour) for n, x in self._belts.items()),
                *(self._parachute.props(poses) if self._parachute else ()),
            ]
            drawn = ((name, panel) for name, panel in scene.panel.items() if not panel.clear)
            props += [cabin.panel_prop(f"{name} panel", x, len(time)) for name, x in drawn]
            motion = Motion(time, (figure,), tuple(props))
            points = np.hstack([figure.position, *map(corners, props)])
            motion = framed(motion, points, margin=0.05 if scene.panel else 0.25, floor=0.0)
        return replace(motion, title=scene.title, channels=self._channels(time, figure, tension))

    def _frame(self, time: float) -> tuple[Floats, Floats, Floats]:
        """Return the present poses and tensions, and step on to the next frame."""
        figure, parachute = self._figure, self._parachute
        position, orientation = figure.pose()
        frame = position.copy(), orientation.copy(), -figure.joints.torque[0]
        speeds = self._vehicle_speed(time + STEP * np.arange(STEPS + 1))
        for braking in -np.diff(speeds) / STEP:
            figure.bodies.load[0, :, :3] = np.outer(figure.mass, braking * self._way)
            figure.joints.torque[0] = -self._webbing.tension(self._lengths)
            if parachute:
                drag = parachute.drag(figure.batch.qvel[0, -3:], STEP)
                figure.batch.xfrc_applied[0, parachute.body, :3] = drag
            figure.step(FIRST, loaded=True)
        _check(figure)
        return frame

    def _vehicle_speed(self, time: Floats) -> Floats:
        scene = self._scene
        if not scene.vehicle:
            return np.zeros_like(time)
        return scene.speed * (1 + np.cos(np.pi * np.minimum(time / scene.vehicle.pulse, 1))) / 2

    def _channels(self, time: Floats, figure: Performer, tension: Floats) -> dict[str, Channel]:
        """Return the channels: speed and acceleration relative to the ground, and tension."""
        names = [name for name in MEASURED if name in self._skeleton.names]
        places = figure.position[:, [self._skeleton.names.index(name) for name in names]]
        if self._scene.vehicle:
            names, places = [*names, "vehicle"], np.hstack([places, 0 * places[:, :1]])
        velocity = kinematics.rate(time, places)
        velocity += np.outer(self._vehicle_speed(time), self._way)[:, None]
        acceleration = np.linalg.norm(kinematics.rate(time, velocity), axis=-1) / GRAVITY
        channels = {
            "speed": Channel("m/s", velocity @ self._way, tuple(names)),
            "acceleration": Channel("g", acceleration, tuple(names)),
        }
        if self._lines:
            channels["tension"] = Channel("N", tension, tuple(self._lines))
        return channels


def _empty_model(scene: Scene) -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = STEP
    spec.option.gravity = (0, 0, -GRAVITY)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.density = 0 if scene.vehicle else AIR
    spec.default.geom.friction[0] = FRICTION
    spec.default.geom.solref[0], spec.default.joint.solref_limit[0] = FLESH, STOP
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    return spec


def _check(figure: Articulation) -> None:
    if figure.unstable[0]:
        raise Failure("the scene became unstable: lower its speed, or its stiffnesses")
