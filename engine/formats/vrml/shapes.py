"""Scenery, light and viewpoints as nodes."""

import base64

import numpy as np

from divesim.engine.formats.scene import CLEAR, Scenery, has_holes, png
from divesim.engine.formats.vrml.controls import LENS
from divesim.engine.formats.vrml.graph import Node, points, rotations
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import quaternions_of
from divesim.engine.motion.figures import Y_UP
from divesim.engine.scene import Mesh
from divesim.engine.scene.camera import Camera
from divesim.engine.scene.shapes import unit

AMBIENT = 0.45  # tuned by eye, like the lights


def faces(name: str, vertices: Floats, triangles: Ints, **fields: object) -> Node:
    index = np.c_[triangles.astype(int), np.full(len(triangles), -1)]
    coord = Node("Coordinate", point=points(vertices))
    return Node("IndexedFaceSet", name, coord=coord, coordIndex=index, **fields)


def material(colour: Floats, **fields: object) -> Node:
    diffuse = np.clip(colour, 0, 1).round(3)
    return Node("Material", diffuseColor=diffuse, ambientIntensity=AMBIENT, **fields)


def viewpoint(name: str, description: str, camera: Camera) -> Node:
    # A viewpoint that is not turned has the file's own axes as its right, top and back.
    turn = quaternions_of(camera.axes.T @ Y_UP)
    return Node(
        "Viewpoint",
        name,
        description=description,
        position=points(camera.eye),
        orientation=rotations(turn[None])[0],
        centerOfRotation=points(camera.target),
        fieldOfView=round(LENS, 6),
    )


def surroundings(scenery: Scenery) -> list[Node]:
    lighting = scenery.lighting
    sun, sky = unit(np.array(lighting.sun, float)), np.array(lighting.sky, float)
    horizon = np.clip(np.array(lighting.horizon) / 2, 0, 1) ** (1 / 2.2)
    colours = np.array([sky, sky, horizon]).clip(0, 1).round(3)
    lights = ((-sun, 0.7, 1), (sun * (1, 1, -0.3), 0.35, 0))  # and a weaker one from behind
    return [
        Node("Background", skyColor=colours, skyAngle=np.array([[0.9], [1.57]])),
        *(
            Node("DirectionalLight", direction=points(way), intensity=power, ambientIntensity=fill)
            for way, power, fill in lights
        ),
        *(_mesh(mesh, 1.0) for mesh in scenery.solid),
        *(_mesh(mesh, CLEAR) for mesh in scenery.clear),
    ]


def _mesh(mesh: Mesh, opacity: float) -> Node:
    """Return a Shape for a mesh. A glowing mesh gets no material, which leaves it unlit."""
    look: dict[str, object] = {}
    if not mesh.glow:
        look["material"] = material(np.ones(3), transparency=round(1 - opacity, 3))
    colours = Node("Color", color=mesh.colours.clip(0, 1).astype(float).round(2))
    geometry = faces("", mesh.vertices, mesh.triangles, color=colours, solid=opacity == 1)
    if mesh.picture is not None:
        url = f"data:image/png;base64,{base64.b64encode(png(mesh.picture)).decode()}"
        look["texture"] = Node("ImageTexture", url=(url,))
        look["alphaMode"] = "MASK" if has_holes(mesh.picture) else "OPAQUE"
        upward = (mesh.uv * (1, -1) + (0, 1)).round(4)
        geometry.fields["texCoord"] = Node("TextureCoordinate", point=upward)
    return Node("Shape", appearance=Node("Appearance", **look), geometry=geometry)
