"""Building a scene's graph: H-Anim humanoids with paths and viewpoints, props, and controls."""

from collections import defaultdict
from functools import cache

import numpy as np

from divesim.engine.formats.joints import branches
from divesim.engine.formats.keyframes import Track, thinned
from divesim.engine.formats.scene import Actor, Scene
from divesim.engine.formats.skinned_mesh import SkinnedMesh, pieces
from divesim.engine.formats.vrml.controls import DISTANCE, PerformerNodes, add_clock, add_controls
from divesim.engine.formats.vrml.graph import Graph, Node, points, rotations
from divesim.engine.formats.vrml.shapes import faces, material, surroundings, viewpoint
from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.motion import Performer, kinematics
from divesim.engine.scene.camera import Camera

PATH_TOLERANCE = 0.01  # m
LEVEL = 0.8  # m; in a team, a path that rises and falls by less is drawn on the ground
CHALK = 0.02  # m above the performer's lowest segment
# Tuned by eye. Lengths are in sizes of the figure, from its mass centre to its farthest segment.
FOLLOW_DISTANCE, FOLLOW_ELEVATION, LOWEST_AIM, FACE = 4.5, np.radians(12), 0.3, 0.12


def graph_of(scene: Scene) -> Graph:
    return _Builder(scene).graph


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self._scene, self.graph = scene, Graph()
        self._geometry = cache(self._cut)
        graph, self._duration = self.graph, float(scene.time[-1]) or 1.0
        overview = viewpoint("Overview", "Overview", scene.overview)
        # The near clipping distance is half of the avatar's size.
        avatar, modes = np.array([[DISTANCE], [1.6], [0.75]]), ("EXAMINE", "ANY")
        graph.nodes += [
            Node("WorldInfo", title=scene.title),
            Node("NavigationInfo", type=modes, avatarSize=avatar, headlight=False, speed=4),
            overview,
            *surroundings(scene.scenery),
        ]
        clock, self._playhead = add_clock(graph, self._duration)
        self._paths: list[Node] = []
        handles = [self._performer(f"P{at}", x) for at, x in enumerate(scene.performers, start=1)]
        for actor in scene.props:
            name = graph.name("Prop", actor.performer.name)
            shapes = self._shapes(name, actor)[0]
            graph.nodes.append(self._moved(Node("Transform", name, children=shapes), actor, 0))
        paths = Node(
            "Switch", "Paths", whichChoice=0, children=[Node("Group", children=self._paths)]
        )
        graph.nodes.append(paths)
        add_controls(graph, clock, self._playhead, overview, paths, handles)

    def _performer(self, number: str, actor: Actor) -> PerformerNodes:
        graph, performer, skeleton = self.graph, actor.performer, actor.performer.skeleton
        name = graph.name(number, performer.name[:24])
        children, shapes = branches(skeleton), self._shapes(name, actor)
        joints, segments = [], []
        for index, own in enumerate(skeleton.names):
            hinge, part = actor.standard.get(own, (own, own))
            centre = points(skeleton.joints[index], 5)
            placed = Node("Transform", translation=centre, children=shapes[index])
            segment = Node("HAnimSegment", graph.name(name, part), name=part, children=[placed])
            joint = Node("HAnimJoint", graph.name(name, hinge), name=hinge, center=centre)
            joints.append(self._moved(joint, actor, index))
            segments.append(segment)
        for index, joint in enumerate(joints):
            joint.fields["children"] = [segments[index], *(joints[x] for x in children[index])]

        centre = kinematics.mass_centre(performer)
        size = max(np.linalg.norm(performer.position[0] - centre[0], axis=1).max(), 0.25)
        head, camera = _eyes(performer, size)
        eyes = viewpoint(graph.name(name, "Eyes"), f"Eyes of {performer.name}", camera)
        segments[head].fields["children"].append(
            Node("HAnimSite", name="eyes_view", children=[eyes])
        )
        humanoid = Node(
            "HAnimHumanoid",
            name,
            name=performer.name,
            version="2.0",
            skeleton=[joints[root] for root in children[-1]],
            joints=joints,
            segments=segments,
        )
        touch = Node("TouchSensor", graph.name(name, "Touch"))
        graph.nodes.append(Node("Group", children=[touch, humanoid]))
        path = thinned(self._scene.time, Track(np.arange(len(centre)), centre), PATH_TOLERANCE)
        line = path.values.copy()
        if len(self._scene.performers) > 1 and np.ptp(line[:, 2]) < LEVEL:
            line[:, 2] = performer.position[..., 2].min() + CHALK
        self._paths.append(_line(graph.name(name, "Path"), line, performer.colour))
        return PerformerNodes(touch, self._follower(name, performer, path, size), eyes)

    def _follower(self, name: str, performer: Performer, path: Track, size: float) -> Node:
        """Add a viewpoint that travels with the mass centre, and does not turn with the body."""
        overview = self._scene.overview
        camera = Camera(np.zeros(3), overview.azimuth, FOLLOW_ELEVATION, FOLLOW_DISTANCE * size)
        follow = viewpoint(self.graph.name(name, "Follow"), f"Follow {performer.name}", camera)
        dolly = Node("Transform", self.graph.name(name, "Dolly"), children=[follow])
        lowest = self._scene.scenery.floor + LOWEST_AIM * size
        aims = np.maximum(path.values, (-np.inf, -np.inf, lowest))
        self._animate(dolly, "translation", path._replace(values=points(aims)))
        self.graph.nodes.append(dolly)
        return follow

    def _moved(self, node: Node, actor: Actor, joint: int) -> Node:
        """Animate a joint's node. It turns about its centre, so translation is relative to rest."""
        skeleton, (moves, turns) = actor.performer.skeleton, (x[joint] for x in actor.animation)
        parent = skeleton.parents[joint]
        rest = skeleton.joints[joint] - skeleton.joints[parent] * (parent >= 0)
        self._animate(node, "translation", moves._replace(values=points(moves.values - rest, 5)))
        self._animate(node, "rotation", turns._replace(values=rotations(turns.values)))
        if (stretch := actor.stretch) is not None:
            self._animate(node, "scale", Track(np.arange(len(stretch)), points(stretch, 5)))
        return node

    def _animate(self, node: Node, field: str, track: Track) -> None:
        node.fields[field] = track.values[0]
        if len(track.frames) == 1:
            return
        kind = "OrientationInterpolator" if field == "rotation" else "PositionInterpolator"
        key = (self._scene.time[track.frames, None] / self._duration).round(8)
        keys = Node(kind, self.graph.name(node.name, field), key=key, keyValue=track.values)
        self.graph.nodes.append(keys)
        self.graph.route(self._playhead, "value_changed", keys, "set_fraction")
        self.graph.route(keys, "value_changed", node, f"set_{field}")

    def _shapes(self, name: str, actor: Actor) -> dict[int, list[Node]]:
        """Return the Shape nodes of each segment, relative to its joint."""
        looks = [
            Node("Appearance", self.graph.name(name, paint, "Look"), material=material(colour))
            for paint, colour in actor.palette.items()
        ]
        shapes = defaultdict(list)
        for segment, paint, geometry in self._geometry(actor.mesh):
            shapes[segment].append(Node("Shape", appearance=looks[paint], geometry=geometry))
        return shapes

    def _cut(self, mesh: SkinnedMesh) -> list[tuple[int, int, Node]]:
        made: list[tuple[int, int, Node]] = []
        for segment, paint, vertices, normals, triangles in pieces(mesh):
            normal = Node("Normal", vector=points(np.nan_to_num(normals), 2))
            geometry = faces(self.graph.name("Piece", str(len(made))), vertices, triangles)
            geometry.fields["normal"] = normal
            made.append((segment, paint, geometry))
        return made


def _eyes(performer: Performer, size: float) -> tuple[int, Camera]:
    """Return the head's index, and a camera just in front of it in the rest pose."""
    skeleton, head = performer.skeleton, kinematics.head(performer.skeleton)
    ahead = np.array([1.0, 0.0, 0.0])
    eye = skeleton.centres[head] + FACE * size * ahead
    return head, Camera(eye + ahead).seen_from(eye)


def _line(name: str, path: Floats, colour: str) -> Node:
    glow = rgb(colour).round(3)
    look = Node(
        "Appearance",
        material=Node("Material", diffuseColor=np.zeros(3), emissiveColor=glow),
        lineProperties=Node("LineProperties", linewidthScaleFactor=3),
    )
    coord = Node("Coordinate", point=points(path, 3))
    index = np.r_[np.arange(max(len(path), 2)) % len(path), -1][None]  # a line needs two ends
    return Node(
        "Shape",
        name,
        appearance=look,
        geometry=Node("IndexedLineSet", coord=coord, coordIndex=index),
    )
