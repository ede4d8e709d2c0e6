"""A mapping file, which names the joints of a rig that is too odd to be recognised."""

from pathlib import Path

from divesim.engine.motion import Performer
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.content.messages import choices
from divesim.game.content.reader import parse, read_text
from divesim.game.mocap.humanoid import ARMS, LEGS, Humanoid, named_humanoid


def mapped_humanoid(performer: Performer, path: Path) -> Humanoid:
    """Read a mapping file, and return the humanoid that it makes of this performer."""
    source, names = parse(read_text(path), path), performer.skeleton.names
    for key, name in source.table.items():
        if key not in SEGMENTS:
            raise source.fault((key,), f"unknown key {key!r}: choose from {', '.join(SEGMENTS)}")
        if name not in names:
            known = choices(str(name), list(names))
            raise source.fault((key,), f"{performer.name} has no joint {name!r}{known}")
    bones = [SEGMENTS[bone] for limb in (*ARMS, *LEGS) for bone in limb[:2]]
    if missing := [bone for bone in bones if bone not in source.table]:
        raise source.fault((), f"these need the name of a joint too: {', '.join(missing)}")

    humanoid = named_humanoid(performer, source.table)
    for bone in map(SEGMENTS.index, bones):
        start, end = humanoid.joints[bone : bone + 2]
        if not humanoid.marks.apart(start, end):
            what = f"{SEGMENTS[bone]} has no length: {SEGMENTS[bone + 1]} must start elsewhere"
            raise source.fault((SEGMENTS[bone],), what)
    return humanoid
