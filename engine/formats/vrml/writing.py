"""A graph as the text of a VRML97 file, an X3D file, or a web page that plays it."""

import base64
import html
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np

from divesim.engine.formats.digits import printed
from divesim.engine.formats.vrml.graph import Graph, Node, ScriptField

DECIMALS = 8
PLAYER = "https://cdn.jsdelivr.net/npm/x_ite@15.0.1/dist/x_ite.min.js"
PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<script defer src="{player}"></script>
<style>body {{ margin: 0 }} x3d-canvas {{ display: block; width: 100vw; height: 100vh }}</style>
<x3d-canvas contentScale="auto" splashScreen="false" src="data:model/x3d+xml;base64,{world}">
<p>This page plays a 3D world with X_ITE, which it loads from the internet.</p>
</x3d-canvas>
"""

# VRML97 has H-Anim 1.1 only as prototypes, and lacks or renames some of what X3D has.
PROTOTYPES = """
PROTO Joint [
 exposedField SFString name "" exposedField SFVec3f center 0 0 0 exposedField MFNode children []
 exposedField SFVec3f translation 0 0 0 exposedField SFRotation rotation 0 0 1 0
] {
 Transform { center IS center translation IS translation rotation IS rotation children IS children }
}
PROTO Segment [ exposedField SFString name "" exposedField MFNode children [] ] {
 Group { children IS children }
}
PROTO Site [ exposedField SFString name "" exposedField MFNode children [] ] {
 Transform { children IS children }
}
PROTO Humanoid [
 exposedField SFString name "" exposedField SFString version "1.1"
 exposedField MFNode humanoidBody [] exposedField MFNode joints [] exposedField MFNode segments []
] {
 Group { children IS humanoidBody }
}
"""
OLD_FIELDS = {
    ("HAnimHumanoid", "skeleton"): "humanoidBody",
    ("HAnimHumanoid", "version"): None,
    ("Switch", "children"): "choice",
    ("Collision", "enabled"): "collide",
    ("Viewpoint", "centerOfRotation"): None,
    ("Appearance", "alphaMode"): None,
    ("Appearance", "lineProperties"): None,
}
OLD_NAMES = {"humanoid_root": "HumanoidRoot"} | {
    side + new: side + old
    for side in ("l_", "r_")
    for new, old in (
        ("radiocarpal", "wrist"),
        ("carpal", "hand"),
        ("talocrural", "ankle"),
        ("talus", "hindfoot"),
    )
}
OLD_ACCESS = {"inputOnly": "eventIn", "outputOnly": "eventOut", "initializeOnly": "field"}


def vrml(graph: Graph) -> bytes:
    written: set[Node] = set()

    def node(each: Node) -> Iterator[str]:
        if each in written:
            yield f"USE {each.name}\n"
            return
        written.add(each)
        yield f"DEF {each.name} " * bool(each.name) + f"{each.kind.removeprefix('HAnim')} {{\n"
        for new, value in each.fields.items():
            if not (key := OLD_FIELDS.get((each.kind, new), new)):
                continue
            if isinstance(value, ScriptField):
                key, value = f"{OLD_ACCESS[value.access]} {value.type} {key}", value.value
            elif key == "name":
                value = OLD_NAMES.get(value, value)
            elif key == "source":
                key, value = "url", (f"javascript:{value}",)
            many = isinstance(value, list | tuple) or np.ndim(value) == 2
            yield key + (" [ " if many else " ")
            if isinstance(value, Node | list):
                for child in value if isinstance(value, list) else [value]:
                    yield from node(child)
            elif value is not None:
                yield _quoted(value) if isinstance(value, str) else _text(value, str.upper)
            yield " ]\n" if many else "" if isinstance(value, Node) else "\n"
        yield "}\n"

    body = chain.from_iterable(map(node, graph.nodes))
    routes = ("ROUTE {}.{} TO {}.{}\n".format(*route) for route in graph.routes)
    return _encoded(chain(["#VRML V2.0 utf8\n", PROTOTYPES], body, routes))


def x3d(graph: Graph) -> bytes:
    written: set[Node] = set()

    def node(each: Node, place: str = "children") -> Iterator[str]:
        yield f"<{each.kind}" + f' containerField="{place}"' * (place != "children")
        if each in written:
            yield f' USE="{each.name}"/>\n'
            return
        written.add(each)
        yield f' DEF="{each.name}"' * bool(each.name)
        inner = []
        for key, value in each.fields.items():
            if isinstance(value, Node | list | ScriptField) or key == "source":
                inner.append((key, value))
            else:
                yield f" {key}={quoteattr(_text(value, str.lower))}"
        yield ">\n" if inner else "/>\n"
        for key, value in inner:
            if key == "source":
                yield f"<![CDATA[ecmascript:{value}]]>\n"
            elif isinstance(value, ScriptField):
                yield from declared(key, value)
            else:
                for child in value if isinstance(value, list) else [value]:
                    yield from node(child, key)
        yield f"</{each.kind}>\n" * bool(inner)

    def declared(key: str, field: ScriptField) -> Iterator[str]:
        yield f'<field name="{key}" accessType="{field.access}" type="{field.type}"'
        if isinstance(field.value, list):
            yield from (
                ">\n",
                *(text for child in field.value for text in node(child)),
                "</field>\n",
            )
        else:
            yield "/>\n" if field.value is None else f' value="{_text(field.value, str.lower)}"/>\n'

    head = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<X3D profile="Immersive" version="4.0">\n'
        '<head><component name="HAnim" level="1"/></head>\n<Scene>\n'
    )
    body = chain.from_iterable(map(node, graph.nodes))
    route = '<ROUTE fromNode="{}" fromField="{}" toNode="{}" toField="{}"/>\n'
    routes = [route.format(*each) for each in graph.routes]
    return _encoded(chain([head], body, routes, ["</Scene>\n</X3D>\n"]))


def page(graph: Graph, title: str) -> bytes:
    """Return a web page with the X3D embedded, since a local page may not read a file beside it."""
    world = base64.b64encode(x3d(graph)).decode()
    return PAGE.format(title=html.escape(_printable(title)), player=PLAYER, world=world).encode()


def _encoded(texts: Iterable[str]) -> bytes:
    """Encode and join texts, keeping only one copy in memory."""
    file = io.BytesIO()
    file.writelines(map(str.encode, texts))
    return file.getvalue()


def _text(value: Any, case: Any) -> str:
    if isinstance(value, bool):
        return case(str(value))
    if isinstance(value, str):
        return _printable(value)
    if isinstance(value, tuple):
        return " ".join(map(_quoted, value))
    rows = np.atleast_2d(value)
    return printed(rows, (*" " * (rows.shape[1] - 1), ", "), DECIMALS)[:-2]


def _quoted(text: str) -> str:
    return '"{}"'.format(_printable(text).replace("\\", "\\\\").replace('"', '\\"'))


def _printable(text: str) -> str:
    if text.isprintable():  # a fast path, for a picture's long data URL
        return text
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)
