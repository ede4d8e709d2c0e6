"""The base class for drops and bubbles, which are stored as rows of a few arrays."""

from dataclasses import dataclass

from divesim.engine.math.arrays import Floats
from divesim.engine.water.fluid import Singles


@dataclass
class Swarm:
    """A set of particles, of which the first `count` rows are live. Arrays are written in place."""

    position: Singles  # (capacity, 3) m
    velocity: Singles  # (capacity, 3) m/s
    volume: Floats  # (capacity,) m³
    seed: int  # for the next batch; there is no other random state
    count: int

    def next_seed(self) -> int:
        self.seed += 1
        return self.seed
