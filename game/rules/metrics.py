"""A dive's metrics: the figures behind the report, the judges' marks and the solver's cost."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple


class Hit(NamedTuple):
    """A blow against the board, the platform, the deck or the floor."""

    time: float  # s
    segment: str
    what: str

    def __str__(self) -> str:
        side = {"_l": "left ", "_r": "right "}.get(self.segment[-2:], "")
        part = (self.segment[:-2] if side else self.segment).replace("_", " ")
        return f"The {side}{part} hit the {self.what} at {self.time:.2f} s"


@dataclass(frozen=True)
class Metrics:
    """The measurements of one dive, in degrees, metres and seconds."""

    takeoff_time: float  # the last touch of the platform
    entry_time: float  # the first touch of the water
    takeoff_velocity: tuple[float, float, float]  # of the mass centre, m/s
    angular_momentum: float  # its size in flight, kg m²/s
    somersault_momentum: float  # its part in the dive's own direction
    hurdle_speed: float  # downward at its landing, m/s; 0 in a standing dive
    hop: float  # in the air before the take-off, but for a hurdle; a clean one has none
    slide: float  # of the feet or hands while they bear weight
    stray_torque: float  # numerical error in the take-off, in body weights × metres
    snag: float  # level force beyond what soles can grip, in body weights, as off the edge
    peak_push: float  # the platform's, in body weights
    crouch: float  # of the straighter knee, at its deepest before the take-off
    stoop: float  # of the trunk before the push ends, at its furthest forward
    lean_back: float  # and at its furthest back
    backswing: float  # of both hands behind the chest, in the arm circle
    reach: float  # of both hands over the head, in the push
    takeoff_toes: float  # pointed from flat, as the feet leave
    takeoff_knee: float
    hurdle_knee: float  # the more bent one, at the hurdle's tallest; 0 in a standing dive
    rise: float  # of the mass centre after the take-off
    head_clearance: float  # from the head's centre to the platform, at its least in flight
    clearance: float  # the same for the skin of any part
    distance: float  # from the platform's edge to the mass centre at the entry
    somersaults: float  # turns, in the dive's direction
    twists: float  # turns, to the left
    fold: float  # between chest and thighs, at its deepest
    knee_bend: float  # at its deepest
    dish: float  # of the thighs forward from the chest's line, at its deepest
    toes: float  # pointed from flat, at their least in flight
    come_out: float  # from last being folded tight until the water; the whole flight if it never is
    held: float  # in a pike or a tuck, whichever the number names
    flown: float  # turned before the body first folds
    feet_apart: float  # at their widest in flight
    lined_up: float  # straight before the entry
    entry_angle: float  # past vertical; negative is short
    entry_twist: float  # past the dive's twist; negative is short
    entry_twist_rate: float  # degrees a second
    entry_tilt: float  # sideways
    entry_hip: float
    entry_knee: float
    entry_hands: float  # the higher hand's height over the head; negative in a proper entry
    entry_hands_apart: float
    entry_feet_apart: float
    # Past vertical as each goes under: thighs and then shanks or, feet first, pelvis and chest.
    middle_angle: float
    finish_angle: float
    finish_tilt: float  # sideways
    middle_knee: float  # as the middle goes under
    hole: float  # along the water, between where those and the hands or feet go under
    hits: tuple[Hit, ...] = ()

    @classmethod
    def blank(cls) -> "Metrics":
        zeros: dict[str, Any] = {field.name: 0.0 for field in fields(cls)}
        zeros |= {"takeoff_velocity": (0.0, 0.0, 0.0), "hits": ()}
        return cls(**zeros)
