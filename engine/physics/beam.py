"""A tapered beam, pinned at its back and resting on a fulcrum, as a chain of sprung links."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from divesim.engine.math.arrays import Floats

LINKS = 5
SLICES = 200  # per link, for the integrals


@dataclass(frozen=True)
class Chain:
    """The beam in front of the fulcrum, as links that are each hinged to the one behind."""

    link: float  # m, the length of each
    mass: Floats  # kg
    centre: Floats  # m from each link's hinge
    inertia: Floats  # kg m² about that centre
    stiffness: Floats  # N m/rad
    armature: Floats  # kg m² on each hinge

    @property
    def hinges(self) -> Floats:
        """Each hinge's distance in front of the fulcrum, in metres."""
        return self.link * np.arange(LINKS)

    def levers(self, back: float) -> Floats:
        """Return how far a point `back` metres from the tip sinks per radian at each hinge."""
        return np.maximum(self.link * LINKS - back - self.hinges, 0)

    def own_moments(self) -> Floats:
        """Return the moment of the chain's own mass about each hinge, in kg m."""
        return self.mass @ self._arms()

    def tip_stiffness(self) -> float:
        """Return the stiffness under a load at the tip, in N/m."""
        return float(1 / (self.levers(0) ** 2 / self.stiffness).sum())

    def frequency(self, load: float = 0.0, back: float = 0.0) -> float:
        """Return the lowest natural frequency in Hz, with `load` kg `back` metres from the tip."""
        arms, turns, levers = self._arms(), np.tri(LINKS), self.levers(back)
        inertia = arms.T * self.mass @ arms + turns.T * self.inertia @ turns
        inertia += np.diag(self.armature) + load * np.outer(levers, levers)
        return float(np.sqrt(eigh(np.diag(self.stiffness), inertia)[0][0]) / (2 * np.pi))

    def _arms(self) -> Floats:
        return np.maximum((self.hinges + self.centre)[:, None] - self.hinges, 0)


@dataclass(frozen=True)
class Beam:
    """A beam of constant depth as far as `waist`, then tapering linearly to the tip."""

    length: float  # m
    mass: float  # kg
    rigidity: float  # N m², of the full depth
    waist: float  # m from the back
    taper: float  # the tip's depth over the full one

    def on(self, fulcrum: float, step: float) -> Chain:
        """Return the chain of links that models this beam resting on `fulcrum`.

        Each hinge stores the bending energy of the beam near it, so the tip's stiffness is exact. A
        little inertia on each hinge keeps the highest modes slow enough for the time step.
        """
        link = (self.length - fulcrum) / LINKS
        shares = (np.arange(SLICES) + 0.5) / SLICES
        along = link * shares
        ahead = link * np.arange(LINKS)[:, None] + along
        depth = self._depth(fulcrum + ahead)
        pieces = self.mass * depth * link / SLICES / (self.length * self._mean_depth())
        mass = pieces.sum(axis=1)
        centre = pieces @ along / mass
        inertia = (pieces * (along - centre[:, None]) ** 2).sum(axis=1)

        overhang = link * LINKS
        energy = (overhang - ahead) ** 2 / depth**3 * link / SLICES
        nearest = np.minimum(np.round(ahead / link).astype(int), LINKS - 1)
        stored = np.bincount(nearest.ravel(), energy.ravel())
        behind = (overhang * shares) ** 2 / self._depth(fulcrum * shares) ** 3
        stored[0] += fulcrum * behind.mean()
        stiffness = self.rigidity * (overhang - link * np.arange(LINKS)) ** 2 / stored
        return Chain(link, mass, centre, inertia, stiffness, armature=stiffness * step**2 / 2)

    def _depth(self, place: Floats) -> Floats:
        return np.interp(place, (self.waist, self.length), (1, self.taper))

    def _mean_depth(self) -> float:
        return 1 - (1 - self.waist / self.length) * (1 - self.taper) / 2
