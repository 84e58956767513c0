"""What numeric code is written with: array types and compiled kernels."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import is_jitted
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix = Any  # a dense array or a CSR matrix, for which SciPy ships no types


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads run them in parallel.

    Sums may be reordered, which lets loops vectorise; infinities and NaN keep their meaning.
    """
    options: dict[str, Any] = {
        "fastmath": {"reassoc", "contract", "nsz"},
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
    }
    # Numba names a cache file for its function, and checks only the function's own source file.
    function.__qualname__ += f"_{_fingerprint(function.__module__)}"
    dispatcher = numba.njit(nogil=True, **options)(function)
    # Numba falls back from the package's folder to the user's cache, and raises if it can write neither.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


@cache
def _fingerprint(module_name: str) -> str:
    """A digest of a module's source, and of the kernels, modules and constants that it has imported."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(inspect.getsource(module).encode())
    for name, value in vars(module).items():
        home = value.__name__ if inspect.ismodule(value) else value.__module__ if is_jitted(value) else ""
        if home.startswith("clusterreport.") and home != module_name:
            digest.update(_fingerprint(home).encode())
        elif isinstance(value, np.ndarray):
            digest.update(value.tobytes())
        elif _is_constant(value) and not name.startswith("__"):
            digest.update(repr(value).encode())
    if module_name != __name__:
        digest.update(_fingerprint(__name__).encode())  # the compiler's options
    return digest.hexdigest()[:12]


def _is_constant(value: Any) -> bool:
    return all(map(_is_constant, value)) if isinstance(value, tuple) else np.isscalar(value)


class _Announcer(event.Listener):
    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("clusterreport."):
            _announce(module.split(".")[1])

    def on_end(self, _: Any) -> None:
        pass


@cache
def _announce(part: str) -> None:
    print(f"Compiling the {part} kernels. This is done once and kept for later runs.", file=sys.stderr)


@cache
def announce_compilation() -> None:
    """From now on, say so when a first use has to wait for the compiler."""
    event.register("numba:compile", _Announcer())
