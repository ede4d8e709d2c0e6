import numpy as np
import pytest

from divesim.engine.ecs.bodies import Joints
from divesim.engine.ecs.schedule import STEP
from divesim.engine.physics.articulation import FIRST
from divesim.engine.physics.motors import drive
from divesim.game.api.sources import Request
from divesim.game.control.controller import Controller
from divesim.game.control.rig import build_rig


@pytest.fixture(scope="session")
def follower():
    """Makes a policy that asks the built-in controller what to do, once for each action."""

    def make(env, name):
        env, dive = env.unwrapped, Request(name).dive()
        setup, body = env.episodes.setup, env.episodes.body
        control = Controller(build_rig(setup.diver, dive, setup.pool), dive.number, dive.states)
        control.setting["step"] = env.dt
        control.senses["time"] = -STEP - env.dt
        angle, rate, ours = body.joints.angle, body.joints.rate, body.joints.servo
        theirs, torque = ours.copy(), np.zeros_like(angle)

        def policy():
            control.observe(FIRST, body.bodies)
            control.act(FIRST, body.bodies, Joints(theirs, angle, rate, torque))
            # The target that gives the same torque, moved on to the middle of the action.
            wanted = theirs["stiffness"] * (theirs["target"] - angle)
            wanted += theirs["damping"] * (theirs["target_rate"] - rate)
            drive(FIRST, body.motors, body.powered, theirs, angle, rate, torque, np.zeros(1))
            wanted = np.where(theirs["share"] < 1, torque, wanted)
            target = angle + (wanted + ours["damping"] * rate) / ours["stiffness"]
            return env.action_for(target + theirs["target_rate"] * (env.dt - STEP) / 2)[0]

        return policy

    return make
