"""One time sensor for everything, and the panel that pauses, slows, reverses and resets it.

The sensor drives one interpolator, the playhead, and the playhead drives all the others. The script
only rewrites the playhead's two values, so a viewer that runs no scripts still plays the motion.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from divesim.engine.formats.vrml.graph import Graph, Node, ScriptField

BUTTONS = ("Pause", "Slow", "Reverse", "Reset", "Wide", "Eyes", "Paths")
LENS = np.pi / 4  # rad, of every viewpoint, so that the panel is always the same size
DISTANCE = 0.25  # m from the eye to the panel
# The panel is laid out from -1 to 1 across the picture's shorter side.
PITCH, ROW, BAR = 0.28, -0.9, -0.81
OFF, ON, INK = np.array([(0.1, 0.13, 0.18), (0.05, 0.45, 0.85), (1, 1, 1)])

SOURCE = """
function tick(now) {
  if (last > 0 && !paused) at += (now - last) / duration * (slow ? 0.25 : 1) * (back ? -1 : 1);
  at -= Math.floor(at);
  last = now;
  playhead = new MFFloat(at, at);
}
function light() {
  var lit = new Array(paused, slow, back, false, view == 0, view == 2, drawn);
  for (var i = 0; i < lit.length; i++) lamps[i].emissiveColor = lit[i] ? on : off;
  paths = drawn ? 0 : -1;
}
function look(kind) {
  view = kind;
  viewpoints[kind == 0 ? 0 : 2 * chosen + kind].set_bind = true;
  light();
}
function initialize() { light(); }
function pressPause() { paused = !paused; light(); }
function pressSlow() { slow = !slow; light(); }
function pressReverse() { back = !back; light(); }
function pressReset() { at = 0; slow = false; back = false; light(); }
function pressWide() { look(view == 0 ? 1 : 0); }
function pressEyes() { look(view == 2 ? 1 : 2); }
function pressPaths() { drawn = !drawn; light(); }
"""


class PerformerNodes(NamedTuple):
    """The nodes of one performer that the controls use."""

    touch: Node
    follow: Node
    eyes: Node


def add_clock(graph: Graph, duration: float) -> tuple[Node, Node]:
    """Add the time sensor and the playhead to the graph, and return them."""
    clock = Node("TimeSensor", "Clock", cycleInterval=duration, loop=True)
    ends = np.array([[0], [1]])
    playhead = Node("ScalarInterpolator", "Playhead", key=ends, keyValue=ends)
    graph.nodes += [clock, playhead]
    graph.route(clock, "fraction_changed", playhead, "set_fraction")
    return clock, playhead


def add_controls(
    graph: Graph,
    clock: Node,
    playhead: Node,
    overview: Node,
    paths: Node,
    handles: Sequence[PerformerNodes],
) -> None:
    touches, lamps = _add_panel(graph, playhead)
    events = {f"press{label}": touch for label, touch in zip(BUTTONS, touches, strict=True)}
    source = SOURCE
    for index, handle in enumerate(handles):
        events[f"pick{index}"] = handle.touch
        source += f"function pick{index}() {{ chosen = {index}; look(1); }}\n"
    state = {
        "SFTime": {"duration": clock.fields["cycleInterval"], "at": 0, "last": 0},
        "SFBool": {"paused": False, "slow": False, "back": False, "drawn": True},
        "SFInt32": {"chosen": 0, "view": 0},  # 0 is the overview, 1 follows and 2 is the eyes
        "SFColor": {"on": ON, "off": OFF},
        "MFNode": {"lamps": lamps, "viewpoints": [overview, *(x for h in handles for x in h[1:])]},
    }
    fields = {event: ScriptField("inputOnly", "SFTime") for event in ("tick", *events)}
    fields["playhead"] = ScriptField("outputOnly", "MFFloat")
    fields["paths"] = ScriptField("outputOnly", "SFInt32")
    for kind, values in state.items():
        fields |= {key: ScriptField("initializeOnly", kind, value) for key, value in values.items()}
    script = Node("Script", "Controls", directOutput=True, **fields, source=source)
    graph.nodes.append(script)
    graph.route(clock, "time", script, "tick")
    graph.route(script, "playhead", playhead, "set_keyValue")
    graph.route(script, "paths", paths, "set_whichChoice")
    for event, touch in events.items():
        graph.route(touch, "touchTime", script, event)


def _add_panel(graph: Graph, playhead: Node) -> tuple[list[Node], list[Node]]:
    """Add a panel fixed in front of the viewer. Return its buttons' sensors and materials."""
    touches = [Node("TouchSensor", f"Press{label}") for label in BUTTONS]
    lamps = [_glowing(f"Lamp{label}", OFF) for label in BUTTONS]
    font = Node("FontStyle", "Font", family=("SANS",), size=0.06, justify=("MIDDLE", "MIDDLE"))
    ink, parts = _glowing("Ink", INK), []
    for index, (label, touch, lamp) in enumerate(zip(BUTTONS, touches, lamps, strict=True)):
        text = _shape(ink, Node("Text", string=(label,), fontStyle=font))
        faces = [_plate(lamp, -0.13, 0.13, 0.055), _at(0, 0, 0.01, text)]
        parts.append(_at(PITCH * (index - len(BUTTONS) // 2), ROW, 0, touch, *faces))

    left, width = -PITCH * (len(BUTTONS) // 2) - 0.13, PITCH * (len(BUTTONS) - 1) + 0.26
    bar = Node("Transform", "Bar", children=[_plate(_glowing("", ON), 0, width, 0.008)])
    lengths = np.array([(0.001, 1, 1), (1, 1, 1)])
    growth = Node("PositionInterpolator", "Growth", key=playhead.fields["key"], keyValue=lengths)
    parts.append(_at(left, BAR, 0, bar))

    scale = np.full(3, DISTANCE * np.tan(LENS / 2)).round(6)
    ahead = Node("Transform", translation=np.array([0, 0, -DISTANCE]), scale=scale, children=parts)
    viewer = Node("ProximitySensor", "Viewer", size=np.full(3, 1e6))
    panel = Node("Transform", "Panel", children=[ahead])
    graph.nodes += [viewer, growth, Node("Collision", enabled=False, children=[panel])]
    graph.route(viewer, "position_changed", panel, "set_translation")
    graph.route(viewer, "orientation_changed", panel, "set_rotation")
    graph.route(playhead, "value_changed", growth, "set_fraction")
    graph.route(growth, "value_changed", bar, "set_scale")
    return touches, lamps


def _glowing(name: str, colour: np.ndarray) -> Node:
    return Node("Material", name, diffuseColor=np.zeros(3), emissiveColor=colour)


def _shape(material: Node, geometry: Node) -> Node:
    return Node("Shape", appearance=Node("Appearance", material=material), geometry=geometry)


def _plate(material: Node, left: float, right: float, half: float) -> Node:
    corners = np.array([(left, -half, 0), (right, -half, 0), (right, half, 0), (left, half, 0)])
    face, coord = np.array([(0, 1, 2, 3, -1)]), Node("Coordinate", point=corners)
    return _shape(material, Node("IndexedFaceSet", coord=coord, coordIndex=face))


def _at(x: float, y: float, z: float, *children: Node) -> Node:
    return Node("Transform", translation=np.array([x, y, z]), children=list(children))
