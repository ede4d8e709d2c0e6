"""What drops and bubbles share: many small things, as rows of a few arrays."""

from dataclasses import dataclass

from divesim.engine.math.arrays import Floats
from divesim.engine.water.fluid import Singles


@dataclass
class Swarm:
    """The live ones are the first `count` rows. Arrays are written in place."""

    position: Singles  # (capacity, 3) m
    velocity: Singles  # (capacity, 3) m/s
    volume: Floats  # (capacity,) m³
    seed: int  # for the next batch; it is all the random state that there is
    count: int

    def next_seed(self) -> int:
        self.seed += 1
        return self.seed
