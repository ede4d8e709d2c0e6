"""Willmert's equations 6 to 8, against values worked out without them."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.crash.angles import angles_of, cosines
from divesim.engine.formats.crash.ucin import Model, forward_kinematics

ANGLES = np.random.default_rng(0).uniform(-np.pi, np.pi, (50, 3))


def test_equation_6_by_hand():
    """With sines of 1/2, √2/2 and √3/2."""
    r2, r3, r6 = np.sqrt([2, 3, 6])
    by_hand = [
        [r2 / 4, r2 / 8 + 3 / 4, r3 / 4 - r6 / 8],
        [-r6 / 4, r3 / 4 - r6 / 8, 3 * r2 / 8 + 1 / 4],
        [r2 / 2, -r2 / 4, r6 / 4],
    ]
    assert cosines(np.radians([30, 45, 60])) == pytest.approx(np.array(by_hand))


def test_equation_6_turns_about_x_then_the_new_y_then_the_new_z():
    assert cosines(ANGLES).mT == pytest.approx(Rotation.from_euler("XYZ", ANGLES).as_matrix())


@pytest.mark.parametrize("beta", [None, np.pi / 2, -np.pi / 2, np.pi / 2 - 1e-9])
def test_angles_give_their_matrix_back_even_in_gimbal_lock(beta):
    matrices = cosines(ANGLES if beta is None else ANGLES * (1, 0, 1) + (0, beta, 0))
    assert cosines(angles_of(matrices)) == pytest.approx(matrices, abs=1e-9)


def test_equations_7_and_8_as_they_are_printed():
    names = ("LT", "CT", "UT", "UA", "LA")
    points = np.zeros((5, 3))
    model = Model(Skeleton(names, (-1, 0, 1, 2, 3), points, points))
    _, axes = forward_kinematics(model, points[None], cosines(ANGLES[None, :5]))

    lt, ct, ut, ua, la = Rotation.from_euler("XYZ", ANGLES[:5]).as_matrix()  # equation 6 transposed
    assert axes.mT[0, 1] == pytest.approx(ct @ lt)
    assert axes.mT[0, 4] == pytest.approx(la @ ua @ ut @ ct @ lt)
