"""Finding a human's joints in any skeleton. Its shape decides, and its names only help."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import at_frames, leaves, tips, world_points
from divesim.engine.scene.shapes import unit
from divesim.game.athlete.joints import CHEST, HEAD, PELVIS, SEGMENTS

# Indices into SEGMENTS of each limb's top, middle and end, for the left and the right.
ARMS, LEGS = np.arange(3, len(SEGMENTS)).reshape(2, 2, 3)
SAMPLES = 64  # frames that stand for a whole motion
STATURE = 1.31  # times the legs, from ankle to hip, and the trunk, from hip to shoulder
STRAIGHT = 0.85  # the cosine between the trunk and the legs of a figure that stands

# How a limb is told from other runs of joints. Tuned on the rigs of ten programs.
MOST_STEPS = 3  # from one of its joints to the next, as rigs put twist joints between them
USUAL_RATIO = 1.08  # of its upper bone to its lower
# A limb scores the logarithm of its length, plus a bonus for each matching name, less a cost for
# each joint that a bone skips: least if it stays straight, as a twist joint does, most if it bends.
NAME_BONUS, SKIP_COSTS = 0.4, (0.08, 0.4)
MOST_LIMBS = 200  # that are tried in pairs

_LIMB_WORDS = (
    r"arm(?!at)|up(per)?.?leg|thigh",
    r"elbow|fore.?arm|low(er)?.?(arm|leg)|knee|shin|calf|shank",
    r"hand|wrist|radiocarpal|foot|ankle|talocrural",
)
_LEFT = re.compile(r"[Ll]eft|LEFT|(?<![A-Za-z])[Ll](?![a-z])")
_LEG = re.compile(r"(?i)leg|knee|shin|calf|shank|foot|ankle")


class Marks:
    """A skeleton's joints and then the tips of its leaves, as one tree."""

    def __init__(self, performer: Performer) -> None:
        skeleton, count = performer.skeleton, len(performer.position)
        ends = leaves(skeleton)
        self.names = [*skeleton.names, *[""] * len(ends)]
        self.owners = np.r_[: len(skeleton.names), ends]
        self.rest = np.r_[skeleton.joints, tips(skeleton)[ends]]
        self.lines: list[tuple[int, ...]] = []  # each one's own index, then its ancestors'
        self.children: list[list[int]] = [[] for _ in self.names]
        for mark, parent in enumerate([*skeleton.parents, *ends.tolist()]):
            self.lines.append((mark, *(self.lines[parent] if parent >= 0 else ())))
            if parent >= 0:
                self.children[parent].append(mark)
        self.frames = np.linspace(0, count - 1, min(count, SAMPLES)).round().astype(int)
        self.places = world_points(at_frames(performer, self.frames), self.owners, self.rest)
        self._typical = self.places[len(self.frames) // 2].tolist()

    def apart(self, first: int, second: int) -> float:
        return math.dist(self._typical[first], self._typical[second])

    def beyond(self, mark: int) -> int:
        """Return a mark's farthest child, or the mark itself if it has none."""
        return max(self.children[mark], key=lambda child: self.apart(mark, child), default=mark)

    def fork(self, first: int, second: int) -> int:
        return next((mark for mark in self.lines[first] if mark in self.lines[second]), 0)

    def called(self, pattern: str) -> set[int]:
        """Return the marks whose names match, without their descendants (a hand's fingers)."""
        found = {mark for mark, name in enumerate(self.names) if re.search(pattern, name.lower())}
        return {mark for mark in found if found.isdisjoint(self.lines[mark][1:])}


@dataclass(frozen=True)
class Humanoid:
    performer: Performer
    joints: tuple[int, ...]  # indices of its marks, one for each of SEGMENTS

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.performer)

    @property
    def rest(self) -> Floats:
        return self.marks.rest[list(self.joints)]

    @property
    def sampled(self) -> Floats:
        """The joints' places in some of the frames."""
        return self.marks.places[:, self.joints]

    @property
    def leg(self) -> float:
        return limb_length(self.sampled, LEGS)

    @property
    def height(self) -> float:
        """The standing height, estimated from the legs and the trunk."""
        return STATURE * (self.leg + float(np.linalg.norm(trunk(self.sampled), axis=-1).max()))

    def lowest(self) -> Floats:
        """Return the height of the lowest joint or toe in each frame.

        Helper joints are ignored, as they may be anywhere.
        """
        marks, ankles = self.marks, {self.joints[ankle] for ankle in LEGS[:, 2]}
        toes = [mark for mark, line in enumerate(marks.lines) if ankles.intersection(line[1:3])]
        chosen = [*self.joints[CHEST:], *toes]
        return world_points(self.performer, marks.owners[chosen], marks.rest[chosen])[..., 2].min(
            axis=1
        )


def trunk(places: Floats) -> Floats:
    """Return the vector from mid-hips to mid-shoulders, given a Humanoid's joint positions."""
    return (places[..., ARMS[:, 0], :] - places[..., LEGS[:, 0], :]).mean(axis=-2)


def limb_length(places: Floats, limbs: np.ndarray) -> float:
    bones = np.diff(places[..., limbs, :], axis=-2)
    return float(np.median(np.linalg.norm(bones, axis=-1).sum(axis=-1)))


def stands(places: Floats) -> np.ndarray:
    """Tell for each pose whether it stands, with both legs in line with the trunk."""
    up, hips, ankles = trunk(places), places[..., LEGS[:, 0], :], places[..., LEGS[:, 2], :]
    return (np.vecdot(unit(hips - ankles), unit(up)[..., None, :]) > STRAIGHT).all(axis=-1)


def find_humanoid(performer: Performer) -> Humanoid | None:
    """Find the human joints in a skeleton.

    Returns None unless it has two arms and two legs of about a human's proportions, and can stand.
    """
    marks = Marks(performer)
    pairs = _pairs(marks)
    if len(pairs) < 2:
        return None
    _, second, *others = pairs
    if others and others[0][0].length > 0.6 * second[0].length and not second[0].named:
        return None  # an insect, or a spider

    def likeness_to_a_leg(pair: tuple[_Limb, _Limb]) -> tuple[bool, float]:
        return any(_LEG.search(marks.names[mark]) for mark in pair[0].marks), pair[0].length

    arms, legs = ([x.marks for x in pair] for pair in sorted(pairs[:2], key=likeness_to_a_leg))
    if not _left_first(marks, *legs):
        legs.reverse()
    shoulders, hips = (marks.places[:, a[0]] - marks.places[:, b[0]] for a, b in (arms, legs))
    if np.vecdot(shoulders, hips).sum() < 0:
        arms.reverse()
    limbs = [mark for limb in (*arms, *legs) for mark in limb]
    found = _completed(performer, marks, dict(enumerate(limbs, start=ARMS[0, 0])))
    back, arm = found.height / STATURE / found.leg - 1, limb_length(found.sampled, ARMS) / found.leg
    upright = stands(found.rest) or stands(found.sampled).any()  # which no dog or horse is
    return found if upright and 0.25 < back < 1.5 and 0.35 < arm < 1.4 else None


def named_humanoid(performer: Performer, names: Mapping[str, str]) -> Humanoid:
    """Build a Humanoid from joint names for some SEGMENTS, including the limbs' long bones."""
    marks = Marks(performer)
    known = {SEGMENTS.index(segment): marks.names.index(name) for segment, name in names.items()}
    for _, middle, end in (*ARMS, *LEGS):
        known.setdefault(end, marks.beyond(known[middle]))
    return _completed(performer, marks, known)


def _completed(performer: Performer, marks: Marks, known: dict[int, int]) -> Humanoid:
    known.setdefault(PELVIS, marks.fork(*(known[top] for top in LEGS[:, 0])))
    known.setdefault(CHEST, marks.fork(*(known[top] for top in ARMS[:, 0])))
    known.setdefault(HEAD, _head(marks, known))
    return Humanoid(performer, tuple(known[segment] for segment in range(len(SEGMENTS))))


def _head(marks: Marks, known: dict[int, int]) -> int:
    """Find the head: by name, else the end of the longest neck, else the chest."""
    taken = {mark for top in (*ARMS[:, 0], *LEGS[:, 0]) for mark in marks.lines[known[top]]}
    necks = [mark for mark in marks.children[known[CHEST]] if mark not in taken]
    head = max(necks, key=lambda mark: sum(mark in x for x in marks.lines), default=known[CHEST])
    while necks and len(marks.children[head]) == 1:
        head = marks.children[head][0]
    named = (mark for mark in marks.called("head|skull") if known[PELVIS] in marks.lines[mark][1:])
    return min(named, default=head)


class _Limb(NamedTuple):
    score: float
    marks: tuple[int, int, int]
    bones: tuple[float, float]  # their lengths
    named: bool

    @property
    def length(self) -> float:
        return sum(self.bones)


def _limbs(marks: Marks) -> Iterator[_Limb]:
    """Yield each candidate limb: a run of two bones of about equal length."""
    tops, middles, ends = map(marks.called, _LIMB_WORDS)

    @cache
    def cost(mark: int, skipped: int) -> float:
        if not skipped:
            return 0.0
        run = marks.places[:, marks.lines[mark][: skipped + 2]]
        path = np.linalg.norm(np.diff(run, axis=1), axis=-1).sum(axis=1)
        slack = 1 - np.linalg.norm(run[:, -1] - run[:, 0], axis=-1) / path
        return skipped * float(np.interp(slack.max(), (0, 0.02), SKIP_COSTS))

    for end, line in enumerate(marks.lines):
        for down, middle in enumerate(line[1 : 1 + MOST_STEPS]):
            for up, top in enumerate(marks.lines[middle][1 : 1 + MOST_STEPS]):
                upper, lower = marks.apart(top, middle), marks.apart(middle, end)
                if 0.5 * lower < upper < 2.2 * lower:
                    names = (top in tops) + (middle in middles) + (end in ends)
                    score = math.log(upper + lower) - math.log(upper / lower / USUAL_RATIO) ** 2
                    score += NAME_BONUS * names - cost(middle, up) - cost(end, down)
                    yield _Limb(score, (top, middle, end), (upper, lower), names > 0)


def _pairs(marks: Marks) -> list[tuple[_Limb, _Limb]]:
    """Return matching pairs of limbs, best first, where no pair descends from another."""
    scored = []
    for one, other in combinations(sorted(_limbs(marks), reverse=True)[:MOST_LIMBS], 2):
        both = zip(one.marks, other.marks, strict=True)
        level = all(len(marks.lines[a]) == len(marks.lines[b]) for a, b in both)
        if level and marks.apart(one.marks[0], other.marks[0]) > 0.05 * one.length:
            odd = sum(abs(math.log(a / b)) for a, b in zip(one.bones, other.bones, strict=True))
            if odd < 0.35:
                scored.append((one.score + other.score - 2 * odd, one, other))
    pairs: list[tuple[_Limb, _Limb]] = []
    for _, one, other in sorted(scored, reverse=True):
        taken = [limb.marks[0] for pair in pairs for limb in pair]
        tops = one.marks[0], other.marks[0]
        if not any(a in marks.lines[b] or b in marks.lines[a] for a in tops for b in taken):
            pairs.append((one, other))
    return pairs


def _left_first(marks: Marks, one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Tell whether `one` is the left leg.

    Knees bend and toes point to the front. A name decides only if neither of those does.
    """
    places = marks.places
    across = unit(places[:, one[0]] - places[:, other[0]])
    evidence = 0.0
    for side, (hip, knee, ankle) in ((1, one), (-1, other)):
        bones = np.diff(places[:, [hip, knee, ankle, marks.beyond(ankle)]], axis=1)
        thigh, shank, foot = unit(bones + 1e-12).swapaxes(0, 1)
        if not marks.apart(ankle, marks.beyond(ankle)):
            foot = shank
        evidence += np.vecdot(np.cross(thigh + foot / 2, shank), across).mean()
        evidence += 0.1 * side * bool(_LEFT.search(marks.names[hip]))
    return evidence >= 0
