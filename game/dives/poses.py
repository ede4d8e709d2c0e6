"""Named poses. A state's `pose` is a table of angles, a name, or a list of both."""

from typing import Any

from pydantic import ValidationInfo

from divesim.game.athlete.joints import AXES, AXES_NAMED
from divesim.game.content.extending import as_list, overlaid
from divesim.game.content.messages import choices
from divesim.game.content.spec import Table


def with_pose_spelt_out(state: Any, info: ValidationInfo) -> Any:
    """Return a state's table with the names in its `pose` replaced by their angles."""
    if not isinstance(state, dict) or not isinstance(state.get("pose"), str | list):
        return state
    poses = (info.data or {}).get("poses")
    if poses is None:  # [poses] failed validation, and reports its own error
        return state | {"pose": {}}
    parts = as_list(state["pose"])
    for part in parts:
        if not isinstance(part, dict) and not (isinstance(part, str) and part in poses):
            hint = choices(str(part), list(poses))
            raise ValueError(f"pose {str(part)[:60]!r} is not in [poses]{hint}")
    tables = (poses[part] if isinstance(part, str) else part for part in parts)
    return state | {"pose": overlaid(*tables)}


def describe_axes(schema: Table) -> None:
    """Give a dive's JSON Schema the axes' names and ranges, and the forms that a pose takes."""
    ranges = {name: AXES[axes[0]].range for name, axes in AXES_NAMED.items()}
    angles = {
        name: {
            "type": "number",
            "minimum": low,
            "maximum": high,
            "description": f"{low} to {high} degrees",
        }
        for name, (low, high) in ranges.items()
    }
    pose = {"type": "object", "properties": angles, "additionalProperties": False}
    schema["properties"]["poses"]["additionalProperties"] = pose
    state = schema["definitions"]["State"]["properties"]
    # With `anyOf` for the forms, editors would not say which angle is wrong.
    part = pose | {"type": ["object", "string"]}
    state["pose"] |= pose | {"type": ["object", "string", "array"], "items": part}
    for by_axis in state["delay"], state["arc"]:
        by_axis["properties"] = dict.fromkeys(ranges, by_axis["additionalProperties"])
        by_axis["additionalProperties"] = False
