"""Recording a live world as a Motion."""

from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import STEP
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Channel, Event, Motion, Performer, Prop


@dataclass(frozen=True)
class Tag:
    """Marks a figure to be recorded under this name: as a performer or, with a size, as a prop."""

    name: str
    size: tuple[float, float, float] | None = None  # m, of each of its boxes


class Recorder(esper.Processor):
    """Records a frame of these figures at each step. `channels` hold live views of values."""

    def __init__(self, entities: list[int], channels: dict[str, Channel]) -> None:
        self._channels = channels
        self._figures = [
            (esper.component_for_entity(each, Tag), esper.component_for_entity(each, Figure))
            for each in entities
        ]
        self._views: dict[object, Floats] = {name: each.values for name, each in channels.items()}
        for tag, figure in self._figures:
            self._views[tag, "position"] = figure.position
            self._views[tag, "orientation"] = figure.orientation
        # Byte arrays, since lists of arrays are slow to join and fragment the heap.
        self._rows = {key: bytearray() for key in self._views}
        self._frames = 0
        self.process(0.0)

    def process(self, step: float) -> None:
        for key, view in self._views.items():
            self._rows[key] += view.tobytes()
        self._frames += 1

    def motion(self, fixtures: list[Prop], events: list[Event]) -> Motion:
        """Return the recording so far. `fixtures` are props of one frame, which never move."""
        rows = {
            key: np.frombuffer(self._rows[key], view.dtype).reshape(-1, *view.shape).copy()
            for key, view in self._views.items()
        }
        performers = []
        props = [
            Prop(prop.name, prop.size, self._held(prop.position), self._held(prop.orientation))
            for prop in fixtures
        ]
        for tag, figure in self._figures:
            poses = rows[tag, "position"], rows[tag, "orientation"]
            if tag.size:
                props.append(Prop(tag.name, np.tile(tag.size, (len(figure.position), 1)), *poses))
            else:
                performers.append(Performer(tag.name, figure.skeleton, *poses))
        return Motion(
            time=STEP * np.arange(self._frames),
            performers=tuple(performers),
            props=tuple(props),
            channels={
                name: Channel(channel.unit, rows[name], channel.columns)
                for name, channel in self._channels.items()
            },
            events=tuple(sorted(events, key=lambda event: event.time)),
        )

    def _held(self, frame: Floats) -> Floats:
        return np.broadcast_to(frame, (self._frames, *frame.shape[1:]))
