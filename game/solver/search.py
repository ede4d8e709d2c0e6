"""Three searches over the unit cube, each bringing a set of measures inside their bands."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from divesim.engine.math.arrays import Floats

PROBE = 0.03  # the finite difference
DAMPINGS = np.array([0.1, 0.5, 2, 10])
LINEAR_BEYOND = 2.0  # scales; so that one wild measure does not drown the others
LOST = 1e6  # the cost of a point that could not be measured
POPULATION = 32
# The settings of `explore`, tuned on six dives that descents did not find.
CLOUD, PARENTS = 24, 5  # points tried at once, and the best of them that set the next centre
SCATTER = 0.02  # of each parameter's range, at most
SWING = 0.9  # scales by which the scatter may move a measure that is near the edge of its band
MEMORY = 0.7 ** np.arange(6)  # the weights of the last clouds in the slopes
STRIDES = np.linspace(0, 1.5, CLOUD)  # along the step
PERSISTENCE = 16  # clouds, within which the cost must fall by a tenth


@dataclass(frozen=True)
class Problem:
    """A function to measure points, and each measure's band, in units of the measure's scale."""

    measure: Callable[[Floats], Floats]  # (points, parameters) -> (points, measures), NaN if lost
    low: Floats
    high: Floats

    def misses(self, measures: Floats) -> Floats:
        """Return how far each measure is outside its band, with a sign."""
        return measures - measures.clip(self.low, self.high)

    def cost(self, measures: Floats) -> Floats:
        softened = np.sqrt(1 + (self.misses(measures) / LINEAR_BEYOND) ** 2) - 1
        return np.nan_to_num(2 * LINEAR_BEYOND**2 * softened.sum(axis=-1), nan=LOST)


def distinct(points: Iterable[Floats]) -> Floats:
    """Stack points in their order, leaving out any repeats."""
    return np.array([*{point.tobytes(): point for point in points}.values()])


def descend(
    problem: Problem, point: Floats, random: np.random.Generator
) -> Iterator[tuple[Floats, float]]:
    """Take damped Gauss-Newton steps, yielding the best point and cost until they stall.

    A Jacobian costs a rollout for each parameter, so it is updated from the steps tried, and
    measured again only when those stop lowering the cost.
    """
    damping, stalls = 30.0, 0
    while stalls < 2:
        probes = PROBE * random.choice([-1, 1], len(point))
        probes[(point + probes < 0) | (point + probes > 1)] *= -1
        measures = problem.measure(np.vstack([point, point + np.diag(probes)]))
        here, cost = measures[0], float(problem.cost(measures[0]))
        if cost >= LOST:
            return
        jacobian = np.nan_to_num((measures[1:] - here).T / probes)
        before, misses, damping = cost, 0, min(damping, 100)
        while misses < 3:
            steps = np.array([_step(problem, point, here, jacobian, d) for d in damping * DAMPINGS])
            measures = problem.measure(point + steps)
            costs = problem.cost(measures)
            best = int(costs.argmin())
            # Far steps say little of the slope here.
            near = np.flatnonzero(costs < LOST)
            for index in near[near >= best - 1]:
                step = steps[index]
                surprise = measures[index] - here - jacobian @ step
                jacobian += np.outer(surprise, step) / (step @ step + PROBE**2)
            misses += costs[best] >= 0.9 * cost
            if costs[best] < cost:
                point, here, cost = point + steps[best], measures[best], float(costs[best])
                damping *= DAMPINGS[best] ** 0.7
                yield point, cost
            else:
                damping *= 8
            damping = float(np.clip(damping, 1, 3000))
        stalls = stalls + 1 if cost >= 0.95 * before else 0
        yield point, cost


def explore(
    problem: Problem, point: Floats, random: np.random.Generator
) -> Iterator[tuple[Floats, float]]:
    """Run Gauss-Newton on a rough cost, yielding the best point and cost until it stalls.

    Each step is tried as a cloud of points along it. The clouds give the slopes, with the bumps
    that stop a descent averaged out, and the best of each give the next centre, uphill or not.
    """
    jacobian: Floats = np.zeros((len(problem.low), len(point)))
    step: Floats = np.zeros(len(point))
    scatter: Floats = SCATTER / 3 * np.eye(len(point))
    clouds: deque[Floats] = deque(maxlen=len(MEMORY))
    best, least, reach = point, [np.inf] * PERSISTENCE, 0.1
    while 0 < least[-1] <= 0.9 * least[-PERSISTENCE]:
        noise = random.standard_normal((CLOUD, len(point))) @ scatter.T
        noise[CLOUD // 2] = 0
        points = (point + np.outer(STRIDES, step) + noise).clip(0, 1)
        measures = problem.measure(points)
        costs = problem.cost(measures)
        parents = np.argsort(costs)[:PARENTS]
        if costs[parents[-1]] >= LOST:
            return
        if costs.min() < least[-1]:
            best = points[parents[0]]
        least.append(min(float(costs.min()), least[-1]))
        yield best, least[-1]

        shares = np.log((PARENTS + 0.5) / np.arange(1, PARENTS + 1))
        point, here, stride = (
            np.average(each[parents], axis=0, weights=shares)
            for each in (points, measures, STRIDES)
        )
        if step.any():
            reach = float(np.clip(reach * np.exp(0.8 * (stride - 0.6)), 0.02, 0.4))
        cloud = np.hstack([points, measures])[costs < LOST]
        clouds.appendleft(cloud - cloud.mean(axis=0))
        jacobian = _refitted(jacobian, clouds)
        step = _step_within(reach, problem, point, here, jacobian)
        scatter = _scatter(problem, here + jacobian @ step, jacobian)


def evolve(
    problem: Problem, point: Floats, spread: float, random: np.random.Generator
) -> Iterator[tuple[Floats, float]]:
    """Run CMA-ES, yielding the best point and its cost after each generation.

    It is slow, but it crosses ridges that stop a descent.
    """
    from cmaes import CMA  # imported late: it takes 0.25 s, and most solves never need it

    cube = np.tile([0.0, 1.0], (len(point), 1))
    seed = int(random.integers(2**31))
    # Sampling again until a point is inside the cube takes longer than the rollouts themselves.
    strategy = CMA(point, spread, cube, 1, seed, POPULATION)
    best, least = point, np.inf
    while not strategy.should_stop():
        points = np.array([strategy.ask() for _ in range(POPULATION)])
        costs = problem.cost(problem.measure(points))
        strategy.tell(list(zip(points, costs, strict=True)))
        if costs.min() < least:
            best, least = points[costs.argmin()], float(costs.min())
        yield best, least


def _refitted(jacobian: Floats, clouds: Sequence[Floats]) -> Floats:
    """Refit the Jacobian to the clouds, newest first, keeping old slopes where they lack data."""
    count = jacobian.shape[1]
    rows = np.vstack([cloud * share**0.5 for cloud, share in zip(clouds, MEMORY, strict=False)])
    moves, changes = np.hsplit(rows, [count])
    surprise = changes - moves @ jacobian.T
    # Clip outliers, since a rollout that hit a discontinuity says nothing of the slope.
    most = 4 * np.median(np.abs(surprise[: len(clouds[0])]), axis=0) + 0.5
    gram = moves.T @ moves + 0.8 * SCATTER**2 * np.eye(count)
    return jacobian + np.linalg.solve(gram, moves.T @ surprise.clip(-most, most)).T


def _scatter(problem: Problem, measures: Floats, jacobian: Floats) -> Floats:
    """Return the axes of a cloud, made thin in the directions that would spoil a measure."""
    room = np.minimum(measures - problem.low, problem.high - measures).clip(0)
    weight = 1 / (1 + room**2) / (1 + (problem.misses(measures) / LINEAR_BEYOND) ** 2)
    curvatures, axes = np.linalg.eigh(jacobian.T * weight @ jacobian / SWING**2)
    return axes / np.sqrt(curvatures + SCATTER**-2)


def _step_within(
    reach: float, problem: Problem, point: Floats, here: Floats, jacobian: Floats
) -> Floats:
    for damping in 4.0 ** np.arange(8):
        step = _step(problem, point, here, jacobian, damping)
        if (length := float(np.linalg.norm(step))) < 1.5 * reach:
            break
    return step * reach / max(length, reach)


def _step(
    problem: Problem, point: Floats, here: Floats, jacobian: Floats, damping: float
) -> Floats:
    """Return the step of least cost if the measures were linear, by reweighted least squares."""
    step, free = np.zeros(len(point)), np.ones(len(point), bool)
    active = np.zeros(len(here), bool)
    for _ in range(12):
        predicted = here + jacobian @ step
        misses = problem.misses(predicted)
        active |= misses != 0
        weight = active / np.sqrt(1 + (misses / LINEAR_BEYOND) ** 2)
        wanted = predicted.clip(problem.low, problem.high) - here - jacobian[:, ~free] @ step[~free]
        slopes = jacobian[:, free]
        gram = slopes @ slopes.T * weight + damping * np.eye(len(here))
        step[free] = slopes.T @ (weight * np.linalg.solve(gram, wanted))
        inside = (point + step).clip(0, 1) - point
        free &= np.abs(inside - step) < 1e-12
        step = inside
    return step
