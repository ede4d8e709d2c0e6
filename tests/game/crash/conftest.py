import random
import re

import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import Request, motion_of


@pytest.fixture
def read(tmp_path):
    """The Motion of a file that holds this text."""

    def read(text, name="run.csv", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return motion_of(Request(str(path), **options))

    return read


@pytest.fixture
def fuzz(read):
    """Damage to a file gives a Motion that is whole, or a message with a line."""
    junk = ["", "0", "-1", "7", "1e9", "nan", "x", '"', ",", ";", "\n", "\n\n", " ", "End", "head"]

    def fuzz(text, name, **options):
        chance, refused = random.Random(1), 0
        for _ in range(60):
            words = re.findall(r"[\w.+-]+|\W", text)
            at = int(len(words) * chance.random() ** 2)
            words[at : at + chance.choice([0, 1, 1, 1, 30, 10**6])] = [chance.choice(junk)]
            try:
                motion = read("".join(words), name, **options)
            except BadInput as fault:
                refused += 1
                assert re.search(rf"{name}:\d+: ", str(fault))
                continue
            for thing in (*motion.performers, *motion.props):
                assert abs(thing.position).max() < 1e9
                assert (thing.orientation**2).sum(axis=-1) == pytest.approx(1)
        assert 10 < refused < 60

    return fuzz
