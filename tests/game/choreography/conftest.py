import functools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.game.api.sources import Request, motion_of
from divesim.game.athlete.surface import build_skin
from divesim.game.motion.performers import diver_of


@pytest.fixture
def write(tmp_path):
    """A chart file, with a performer called A, B and so on for each string of keys."""

    def chart(*performers, head=""):
        tables = (
            f'[[performer]]\nname = "{name}"\nkeys = [\n{keys}\n]\n'
            for name, keys in zip("ABCDEF", performers, strict=False)
        )
        path = tmp_path / "chart.toml"
        path.write_text(f"{head}\n" + "".join(tables), "utf-8")
        return path

    return chart


@pytest.fixture
def play(write):
    return lambda *performers, head="": motion_of(Request(str(write(*performers, head=head))))


@pytest.fixture(scope="session")
def soles():
    """In each frame, the vertices of the skin that is drawn below a performer's ankles."""

    @functools.cache
    def skin_of(diver):
        skin = build_skin(diver)
        return skin.deformation, skin.quilt.basis[skin.quilt.basis @ skin.points[:, 2] < 0.03]

    def points(performer):
        deformation, basis = skin_of(diver_of(performer))
        turns = Rotation.from_quat(performer.orientation.reshape(-1, 4), scalar_first=True)
        poses = zip(performer.position, turns.as_matrix().reshape(-1, 15, 3, 3), strict=True)
        return np.array([basis @ deformation.points(*pose) for pose in poses])

    return points
