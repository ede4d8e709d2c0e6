"""A figure's entities, and the system that steps them in a live world."""

from dataclasses import dataclass

import esper

from divesim.engine.ecs.bodies import Contacts, Figure, Joint, Parts, RigidBody, Skeleton
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.physics.articulation import FIRST, Articulation
from divesim.engine.runtime.errors import Failure


@dataclass(frozen=True)
class Fixture:
    """Marks a Figure that is simulated inside another figure's model, such as its support."""

    articulation: Articulation
    bodies: list[int]


def spawn(articulation: Articulation, skeleton: Skeleton, *components: object) -> int:
    """Make the entities of a figure: its own, one for each segment and one for each joint.

    The figure stays still until the articulation is added to its entity as a component.
    """
    figure = Figure.posed(skeleton, *(rows[articulation.segments] for rows in articulation.pose()))
    entity = esper.create_entity(figure, *components)
    model, masses = articulation.model, (articulation.mass, articulation.inertia)
    segments = zip(skeleton.names, *masses, figure.position, figure.orientation, strict=True)
    bodies = [
        esper.create_entity(RigidBody(entity, articulation.bodies, range(at, at + 1), *segment))
        for at, segment in enumerate(segments)
    ]
    for child, parent in enumerate(skeleton.parents[1:], start=1):
        first, count = model.body_jntadr[child + 1], model.body_jntnum[child + 1]
        names = tuple(model.joint(hinge).name for hinge in range(first, first + count))
        rows = range(first - 1, first - 1 + count)  # the root's free joint has none
        joint = Joint(entity, articulation.joints, rows, bodies[parent], bodies[child], names)
        esper.create_entity(joint)
    return entity


def spawn_fixture(articulation: Articulation, skeleton: Skeleton, *components: object) -> int:
    """Make the entity for a fixture, whose bodies are found by name in the figure's model."""
    bodies = [articulation.model.body(name).id for name in skeleton.names]
    figure = Figure.posed(skeleton, *(rows[bodies] for rows in articulation.pose()))
    return esper.create_entity(Fixture(articulation, bodies), figure, *components)


class PhysicsSystem(esper.Processor):
    """Drives each Joint toward its servo's target, and moves each RigidBody under its load."""

    def __init__(self) -> None:
        self._bodies, self._joints = Parts(RigidBody), Parts(Joint)

    def process(self, step: float) -> None:
        with_bodies, with_joints = self._bodies.by_figure(), self._joints.by_figure()
        for entity, (articulation, figure) in esper.get_components(Articulation, Figure):
            if entity not in with_bodies:
                continue
            bodies, rows = with_bodies[entity]
            articulation.powered[:] = False
            if entity in with_joints:
                articulation.powered[with_joints[entity][1]] = True
            articulation.step(FIRST)
            if articulation.unstable[0]:
                raise Failure("the simulation became unstable, so the run was stopped")
            if contacts := esper.try_component(entity, Contacts):
                # Before the new pose: a step's forces come from the contacts at its start.
                contacts.touching = articulation.touching() if bodies.contact_force.any() else set()
            position, orientation = articulation.pose()
            segments = articulation.segments
            figure.move_to(position[segments], orientation[segments], rows)
            for _, (fixture, part) in esper.get_components(Fixture, Figure):
                if fixture.articulation is articulation:
                    part.move_to(position[fixture.bodies], orientation[fixture.bodies])


def install(world: World) -> None:
    world.add(Stage.PHYSICS, PhysicsSystem())
