"""Numba kernels whose cached code is never stale.

Numba compiles in the kernels and constants that a kernel imports, but looks only at the kernel's
own file. After an edit or an upgrade it would go on running the old physics.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.core import caching
from numba.extending import is_jitted


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile like `numba.njit(cache=True)`, without affecting other programs' kernels."""
    if function is None:
        return partial(kernel, **options)
    compiled: Any = njit(function, **options)
    with suppress(RuntimeError):  # no folder can be written, so it compiles in every run
        compiled._cache = _Cache(function)
    return compiled


@cache
def stamp(module: str) -> bytes:
    """Hash a module's file, and the kernels and constants that it has imported by name."""
    names = vars(sys.modules[module])
    digest = hashlib.sha256(Path(names["__file__"]).read_bytes())
    for name, value in names.items():
        if is_jitted(value) and value.__module__ != module:
            digest.update(stamp(value.__module__))
        elif name.isupper() and isinstance(value, np.ndarray):
            digest.update(value.tobytes())
        elif name.isupper() and isinstance(value, int | float | tuple | np.generic):
            digest.update(repr(value).encode())
    return digest.digest()


class _Stamped:
    def __init__(self, function: Callable[..., object], file: str) -> None:
        super().__init__(function, file)  # type: ignore[call-arg]
        self._module = function.__module__

    def get_source_stamp(self) -> bytes:
        return stamp(self._module)

    def get_disambiguator(self) -> str:
        """Give each version its own file names, since Numba indexes code before it writes it."""
        line = super().get_disambiguator()  # type: ignore[misc]
        return f"{line}-{stamp(self._module).hex()[:8]}"


class _EnvLocator(_Stamped, caching.UserProvidedCacheLocator):
    """Keeps code in NUMBA_CACHE_DIR."""


class _InTreeLocator(_Stamped, caching.InTreeCacheLocator):
    """Keeps code in `__pycache__`."""


class _UserLocator(_Stamped, caching.UserWideCacheLocator):
    """Keeps code in the user's cache folder."""


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = [_EnvLocator, _InTreeLocator, _UserLocator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl
