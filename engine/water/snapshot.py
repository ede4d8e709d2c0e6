"""Exact copies of components that hold arrays, for restoring later."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from divesim.engine.water.swarm import Swarm


@dataclass(frozen=True)
class Packed:
    """An array stored without its zeros, since calm water and clear foam are all zeros."""

    present: np.ndarray  # one bit for each value
    values: np.ndarray

    @classmethod
    def of(cls, array: np.ndarray) -> "Packed":
        present = array.view(f"u{array.itemsize}") != 0  # as bits, which keeps a -0.0
        return cls(np.packbits(present), array[present])

    def unpack_into(self, array: np.ndarray) -> None:
        array.fill(0)
        present = np.unpackbits(self.present, count=array.size).view(bool)
        array[present.reshape(array.shape)] = self.values


class Snapshot:
    """A saved copy of some components, without read-only arrays or a swarm's dead rows."""

    def __init__(self, components: tuple[Any, ...]) -> None:
        self._values = [_values(component) for component in components]
        self._arrays = [[Packed.of(each) for each in _arrays(one)] for one in components]
        self.nbytes = sum(
            each.present.nbytes + each.values.nbytes for one in self._arrays for each in one
        )

    def restore(self, components: tuple[Any, ...]) -> None:
        for component, values, arrays in zip(components, self._values, self._arrays, strict=True):
            vars(component).update(values)
            for packed, array in zip(arrays, _arrays(component), strict=True):
                packed.unpack_into(array)


def _values(component: object) -> dict[str, object]:
    fields = vars(component).items()
    return {name: value for name, value in fields if not isinstance(value, np.ndarray)}


def _arrays(component: object) -> list[np.ndarray]:
    live = slice(component.count if isinstance(component, Swarm) else None)
    fields = vars(component).values()
    return [each[live] for each in fields if isinstance(each, np.ndarray) and each.flags.writeable]
