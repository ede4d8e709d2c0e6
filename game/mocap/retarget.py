"""Retargeting a humanoid's motion onto a diver's body.

Each segment takes the turns of one joint, times a fixed offset that is found from the rest pose if
that stands, and from the frames if not. Long bones are then aimed along the humanoid's own.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import (
    IDENTITY,
    about,
    as_rotation,
    inverse,
    multiply,
    rotate,
    rotation_between,
)
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import world_points
from divesim.engine.scene.shapes import unit
from divesim.game.athlete.body import build_body, segment_positions, undersides
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import CHEST, HEAD, PARENTS, PELVIS
from divesim.game.mocap.humanoid import ARMS, LEGS, Humanoid, limb_length, stands, trunk
from divesim.game.motion.performers import diver_performer

AHEAD, LEFT, UP = np.eye(3)
TOES = np.array([0.9, 0.0, -0.43])  # the way from the ankle to the ball of a flat foot
SNAP = np.radians(30)  # an offset this near to whole quarter turns is taken to be those
ON_FLOOR = 0.06  # m within which a skeleton's lowest point counts as on the floor
QUARTER_TURNS = Rotation.create_group("O").as_quat(scalar_first=True)


def fitted(diver: Diver, humanoid: Humanoid) -> Diver:
    """Resize a diver to the humanoid's length of leg, within the heights that a diver can have."""
    ratio = humanoid.leg / limb_length(build_body(diver).skeleton.joints, LEGS)
    return diver.at_height(round(diver.height * ratio, 3))


def retarget(humanoid: Humanoid, diver: Diver, on_ground: bool = True) -> Performer:
    """Put a humanoid's motion on a diver's body.

    With `on_ground`, its travel is scaled to the diver's legs, and no foot sinks below z = 0.
    Otherwise its hips are exactly where the humanoid's are.
    """
    source, marks, body = humanoid.performer, humanoid.marks, build_body(diver)
    joints = body.skeleton.joints
    scale = limb_length(joints, LEGS) / humanoid.leg
    places = world_points(source, marks.owners[list(humanoid.joints)], humanoid.rest)
    orientation = _orientations(humanoid, places, joints / scale)

    hips = places[:, LEGS[:, 0]].mean(axis=1) * (scale if on_ground else 1)
    to_pelvis = joints[PELVIS] - joints[LEGS[:, 0]].mean(axis=0)
    position = segment_positions(
        body, hips + rotate(orientation[:, PELVIS], to_pelvis), orientation
    )
    if on_ground:
        soles = undersides(body, position, orientation).min(axis=1)
        position[..., 2] += _lift(humanoid.lowest(), soles)[:, None]
    made = diver_performer(source.name, diver, position, orientation)
    return replace(made, colour=source.colour, original=source.original or source)


def _orientations(humanoid: Humanoid, places: Floats, body: Floats) -> Floats:
    """Return the orientation of each of the diver's segments in each frame.

    `body` holds the diver's joints at rest, in the humanoid's scale.
    """
    marks, source = humanoid.marks, humanoid.performer
    # The rest pose goes first, as one more frame.
    places = np.concatenate([humanoid.rest[None], places])
    turns = source.orientation[:, _turning(humanoid)]
    turns = np.concatenate([np.broadcast_to(IDENTITY, turns[:1].shape), turns])
    standing, sampled = bool(stands(humanoid.rest)), 1 + marks.frames
    known = [0] if standing else sampled  # the frames in which the joints are taken as untwisted
    out = np.empty_like(turns)

    def offset(segment: int, wanted: Floats) -> Floats:
        each = as_rotation(multiply(inverse(turns[known, segment]), wanted))
        return each.mean().as_quat(scalar_first=True)

    upright = _facing(_across(places[known], LEGS), trunk(places[known]))
    out[:, PELVIS] = multiply(turns[:, PELVIS], _snapped(offset(PELVIS, upright)))
    out[:, CHEST] = _chest(places, out[:, PELVIS], body)
    out[:, HEAD] = multiply(turns[:, HEAD], _snapped(offset(HEAD, out[known, CHEST])))
    for limb in (*ARMS, *LEGS):
        top, middle, end = limb
        is_leg, bones = top in LEGS, np.diff(places[:, limb], axis=1)
        for segment, bone in ((top, bones[:, 0]), (middle, bones[:, 1])):
            fixed = offset(segment, _aimed(out[known, PARENTS[segment]], -UP, bone[known]))
            if segment == top:
                hinge = np.cross(*unit(bones[sampled]).swapaxes(0, 1)) * (1 if is_leg else -1)
                fixed = _hinged(fixed, rotate(inverse(turns[sampled, top]), hinge), standing)
            fixed = fixed if standing else _snapped(fixed)
            out[:, segment] = _aimed(multiply(turns[:, segment], fixed), -UP, bone)

        wanted = out[known, middle]
        toes: Floats = np.zeros(3)  # a zero direction leaves the orientation unchanged
        if is_leg and standing:  # flat, however the shank leans
            wanted = _aimed(wanted, AHEAD, rotate(out[known, PELVIS], AHEAD))
        elif is_leg:
            ankle = humanoid.joints[end]
            toes = rotate(turns[:, end], marks.rest[marks.beyond(ankle)] - marks.rest[ankle])
            wanted = _aimed(wanted, AHEAD, toes[known])
        fixed = offset(end, wanted) if standing else _snapped(offset(end, wanted))
        out[:, end] = _aimed(multiply(turns[:, end], fixed), TOES, toes)
        if not is_leg:  # many rigs twist the wrist, where a person twists the forearm
            out[:, middle] = _aimed(out[:, end], -UP, bones[:, 1])
    return out[1:]


def _turning(humanoid: Humanoid) -> np.ndarray:
    """Return the joint that rotates each segment. A wrist may be two joints at one point."""
    marks, joints = humanoid.marks, list(humanoid.joints)
    for hand in ARMS[:, 2]:
        wrist = joints[hand]
        joints[hand] = next((x for x in marks.children[wrist] if not marks.apart(wrist, x)), wrist)
    return marks.owners[joints]


def _chest(places: Floats, pelvis: Floats, body: Floats) -> Floats:
    """Orient the chest from the waist to the shoulders, as it stands for the whole spine."""
    hips, shoulders = (body[limbs[:, 0]].mean(axis=0) for limbs in (LEGS, ARMS))
    spine = trunk(places) - rotate(pelvis, body[CHEST] - hips)
    lean = rotation_between(shoulders - body[CHEST], UP)
    return multiply(_facing(_across(places, ARMS), spine), lean)


def _hinged(offset: Floats, hinges: Floats, standing: bool) -> Floats:
    """Twist an offset so that the elbow or knee bends the right way, if the frames require it."""
    x, y, _ = rotate(inverse(offset), hinges.mean(axis=0))
    twist = np.arctan2(-x, y)
    if np.hypot(x, y) < 0.2 or (standing and abs(twist) < np.radians(55)):
        return offset
    return multiply(offset, about(UP, twist))


def _across(places: Floats, limbs: np.ndarray) -> Floats:
    return places[:, limbs[0, 0]] - places[:, limbs[1, 0]]


def _facing(left: Floats, up: Floats) -> Floats:
    upright = rotation_between(UP, up)
    x, y, _ = rotate(inverse(upright), left).T
    return multiply(upright, about(UP, np.arctan2(-x, y)))


def _aimed(turn: Floats, own: Floats, direction: Floats) -> Floats:
    """Adjust `turn` by the least rotation that points its local axis `own` along `direction`."""
    return multiply(rotation_between(rotate(turn, own), direction), turn)


def _snapped(offset: Floats) -> Floats:
    alike = np.abs(QUARTER_TURNS @ offset)
    return QUARTER_TURNS[alike.argmax()] if alike.max() > np.cos(SNAP / 2) else offset


def _lift(skeleton: Floats, soles: Floats) -> Floats:
    """Return the lift that puts the soles on the floor when the skeleton is, and never below."""
    if abs(skeleton.min()) > ON_FLOOR:  # the user has set another floor
        return np.zeros_like(soles)
    return np.maximum(-np.median(soles[skeleton < skeleton.min() + ON_FLOOR]), -soles)
