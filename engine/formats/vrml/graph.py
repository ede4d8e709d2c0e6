"""Nodes and routes. Their names are X3D's, and the VRML97 writer translates the few that differ."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import continuous
from divesim.engine.motion.figures import Y_UP, in_axes


class Node:
    """A node of the graph. One that appears twice needs a name, to be written as DEF and USE.

    A field's value is a Node or a list of them; text, or a tuple of texts; a bool or a number; one
    vector; or an array with a row for each of many values.
    """

    def __init__(self, kind: str, name: str = "", /, **fields: Any) -> None:
        self.kind, self.name, self.fields = kind, name, fields


class ScriptField(NamedTuple):
    """A field that a Script declares for itself."""

    access: str  # inputOnly, outputOnly or initializeOnly
    type: str
    value: Any = None


@dataclass
class Graph:
    nodes: list[Node] = field(default_factory=list)
    routes: list[tuple[str, str, str, str]] = field(default_factory=list)
    _names: set[str] = field(default_factory=set)

    def name(self, *words: str) -> str:
        """Return a unique name that is safe in both formats. The first word is never a user's."""
        base = name = re.sub(r"[^A-Za-z0-9]+", "_", " ".join(words))[:80]
        count = 1
        while name in self._names:
            count += 1
            name = f"{base}_{count}"
        self._names.add(name)
        return name

    def route(self, source: Node, event: str, target: Node, field: str) -> None:
        self.routes.append((source.name, event, target.name, field))


def points(places: Floats, decimals: int = 4) -> Floats:
    """Convert points from the world's axes to the file's, and round them."""
    return (np.asarray(places) @ Y_UP.T).round(decimals)


def rotations(turns: Floats) -> Floats:
    """Convert a sequence of quaternions in world axes to axis-angle rotations in the file's."""
    turns = continuous(in_axes(turns, Y_UP))
    sine = np.linalg.norm(turns[:, 1:], axis=1, keepdims=True)
    axes = np.where(sine > 1e-9, turns[:, 1:] / (sine + 1e-30), (0, 0, 1))
    return np.hstack([axes, 2 * np.arctan2(sine, turns[:, :1])]).round(5)
