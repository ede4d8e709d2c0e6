"""The components that show a performer: a diver's skin, or bones."""

from divesim.engine.ecs.bodies import Figure
from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.motion import Performer
from divesim.engine.scene import Instances
from divesim.engine.scene.bones import Bones
from divesim.engine.surfaces.skin import Skin
from divesim.game.athlete.surface import build_skin
from divesim.game.motion.performers import diver_of

CLEAR = 0.45  # the opacity of a body whose bones are to be seen


def components_for(
    performer: Performer, opacity: float = 1.0, tint: str | None = None
) -> tuple[Skin] | tuple[Bones, Instances]:
    """Return the components that show a performer, to add to the entity of its Figure.

    The first follows the figure, and the last is drawn.
    """
    if diver := diver_of(performer):
        skin = build_skin(diver)
        opacity *= CLEAR if performer.look.get("clear") else 1
        skin.opacity, skin.tint = opacity, tuple(rgb(tint)) if tint else None
        return (skin,)
    bones = Bones.of(performer.skeleton, rgb(tint or performer.colour), opacity)
    return bones, bones.instances


def frozen_copies(
    performer: Performer,
    poses: list[tuple[Floats, Floats]],
    opacity: float,
    tint: str | None = None,
) -> list[Skin | Instances]:
    """Return a frozen copy of the performer in each pose, each for an entity of its own."""
    follower = components_for(performer, opacity, tint)[0]
    made: list[Skin | Instances] = []
    for pose in poses:
        follower.follow(Figure.posed(performer.skeleton, *pose), 1.0)
        made.append(follower.frozen())
    return made
