import esper
import pytest

from divesim.engine.ecs.schedule import STEP, Stage, World


class Note(esper.Processor):
    def __init__(self, name, calls):
        self.name, self.calls = name, calls

    def process(self, amount):
        self.calls.append((self.name, amount))


def test_systems_run_by_stage_on_the_fixed_step_and_once_a_frame():
    calls = []
    with World() as world:
        for stage in reversed(Stage):
            world.add(stage, Note(stage, calls))
        world.advance(2.25 * STEP)
        world.frame()
    fixed = [(stage, STEP) for stage in Stage if stage < Stage.SKIN]
    between = pytest.approx(0.25)
    assert calls == [*fixed, *fixed, (Stage.SKIN, between), (Stage.RENDER, between)]


def test_worlds_keep_apart_and_leave_nothing_behind():
    before, calls = esper.list_worlds(), []
    with World() as first, World() as second:
        first.add(Stage.PHYSICS, Note("first", calls))
        second.step()
        assert not calls
        first.step()
        assert calls
    assert esper.list_worlds() == before
