import numpy as np
import pytest
from scipy.linalg import eigh

from divesim.engine.ecs.schedule import STEP
from divesim.engine.physics.beam import Beam

EVEN = Beam(length=5.0, mass=60.0, rigidity=80_000.0, waist=2.0, taper=1.0)
TAPERED = Beam(length=5.0, mass=60.0, rigidity=80_000.0, waist=2.0, taper=0.6)
ELEMENTS = 50  # of 10 cm, so that the places used below are nodes


def finite_elements(beam, fulcrum):
    """Stiffness and mass of the whole Euler-Bernoulli beam, and the rows that are free to move."""
    h = beam.length / ELEMENTS
    units = np.outer([1, h, 1, h], [1, h, 1, h])
    bending = [[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]] * units / h**3
    moving = [[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]] * units
    depths = np.interp(h * (np.arange(ELEMENTS) + 0.5), (beam.waist, beam.length), (1, beam.taper))
    stiffness, mass = np.zeros((2, 2 * ELEMENTS + 2, 2 * ELEMENTS + 2))
    for element, depth in enumerate(depths):
        block = (slice(2 * element, 2 * element + 4),) * 2
        stiffness[block] += beam.rigidity * depth**3 * bending
        mass[block] += beam.mass * depth / depths.sum() * moving / 420
    return stiffness, mass, np.delete(np.arange(len(mass)), [0, 2 * round(fulcrum / h)])


@pytest.mark.parametrize("fulcrum", [1.5, 2.0, 2.5])
def test_an_even_beam_has_the_textbook_tip_stiffness(fulcrum):
    overhang = EVEN.length - fulcrum
    expected = 3 * EVEN.rigidity / (overhang**2 * EVEN.length)
    assert EVEN.on(fulcrum, STEP).tip_stiffness() == pytest.approx(expected, rel=1e-4)


def test_a_tapered_beam_has_the_tip_stiffness_of_finite_elements():
    stiffness, _, free = finite_elements(TAPERED, 1.8)
    compliance = np.linalg.inv(stiffness[np.ix_(free, free)])[-2, -2]
    assert TAPERED.on(1.8, STEP).tip_stiffness() == pytest.approx(1 / compliance, rel=1e-3)


@pytest.mark.parametrize("beam", [EVEN, TAPERED], ids=["even", "tapered"])
@pytest.mark.parametrize("fulcrum", [1.6, 2.2])
@pytest.mark.parametrize(("load", "back"), [(0, 0), (10, 1.0), (65, 0.1)])
def test_the_first_frequency_is_that_of_finite_elements(beam, fulcrum, load, back):
    stiffness, mass, free = finite_elements(beam, fulcrum)
    node = 2 * round(ELEMENTS * (1 - back / beam.length))
    mass[node, node] += load
    lowest = eigh(stiffness[np.ix_(free, free)], mass[np.ix_(free, free)], eigvals_only=True)[0]
    expected = np.sqrt(lowest) / (2 * np.pi)
    assert beam.on(fulcrum, STEP).frequency(load, back) == pytest.approx(expected, rel=0.02)
