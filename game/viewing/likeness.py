"""The components that show a performer: a diver's skin, or bones."""

from engine.arrays import Floats
from engine.bodies import Figure
from engine.colours import rgb
from engine.motion import Performer
from engine.scenery import Instances
from engine.scenery.bones import Bones
from engine.surfaces.skin import Skin
from game.diver.surface import build_skin
from game.staging import diver_of

CLEAR = 0.45  # the opacity of a body whose bones are to be seen


def likeness(
    performer: Performer, opacity: float = 1.0, tint: str | None = None
) -> tuple[Skin] | tuple[Bones, Instances]:
    """For the entity of its Figure. The first follows the figure, and the last is drawn."""
    if diver := diver_of(performer):
        skin = build_skin(diver)
        opacity *= CLEAR if performer.look.get("clear") else 1
        skin.opacity, skin.tint = opacity, tuple(rgb(tint)) if tint else None
        return (skin,)
    bones = Bones.of(performer.skeleton, rgb(tint or performer.colour), opacity)
    return bones, bones.instances


def statues(
    performer: Performer,
    poses: list[tuple[Floats, Floats]],
    opacity: float,
    tint: str | None = None,
) -> list[Skin | Instances]:
    """One for each pose, for entities of their own."""
    follower = likeness(performer, opacity, tint)[0]
    made: list[Skin | Instances] = []
    for pose in poses:
        follower.follow(Figure.posed(performer.skeleton, *pose), 1.0)
        made.append(follower.frozen())
    return made
