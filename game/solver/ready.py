"""Making a dive ready to perform, for a diver and a pool that are given by name."""

from divesim.game.dives.dive import Dive
from divesim.game.dives.library import DEFAULT, Library
from divesim.game.simulation.attempt import Setup
from divesim.game.solver.cache import ready


def setup_of(
    library: Library, dive: Dive, diver_name: str | None = None, pool_name: str | None = None
) -> Setup:
    """Read the diver and the pool, and solve the dive if it has no technique for them."""
    diver, pool = library.diver(diver_name), library.pool(pool_name)
    return Setup(ready(dive, diver, pool), diver, diver_name or DEFAULT, pool)
