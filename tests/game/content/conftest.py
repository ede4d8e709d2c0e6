import pytest

from divesim.game.dives.library import Library

SWAN = """\
# A swan dive.
number = "101A"
from = "5m"
solved_for = { sex = "male", height = 1.7, mass = 65 }

[poses.reach]
shoulder_flexion = 170 # overhead

[poses.crouch]
knee_flexion = 85
hip_flexion_l = 80

[[state]]
name = "Stance"
lean = 0.06 # over the toes
pose = "reach"
until = { time = 1 }

# The legs load here.
[[state]]
name = "Compression"
blend = 0.4
pose = ["reach", "crouch"]
until = { time = 1, takeoff = true }

[[state]]
name = "Entry" # no splash

[state.pose]
ankle_flexion = -60 # pointed
shoulder_flexion = 175
"""


@pytest.fixture
def mod(tmp_path):
    (tmp_path / "mod").mkdir()
    return tmp_path / "mod"


@pytest.fixture
def put(mod):
    def put(name, text, folder=mod):
        path = folder / f"{name}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return put


@pytest.fixture
def swan(put):
    return put("dives/swan", SWAN)


@pytest.fixture
def library(mod):
    """It lists the folders when it is first asked for something."""
    return Library([mod])
