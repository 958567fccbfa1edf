"""How semsim compiles with numba. Importing this module imports numba, which takes a quarter of a second."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from semsim.cache import code_digest, digest, file_digest

F = TypeVar("F", bound=Callable[..., Any])

# All of fastmath but its promise of finite values: diverging training must still show as NaN.
OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "arcp", "nsz"}}
_SIMD_DIGESTS = [file_digest(Path(__file__).with_name(name)) for name in ("simd.py", "alignment.py")]


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """What `cache=True` sets up, except that it loads machine code without importing the compiler and scipy first."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # numba names its cache after the function, and would miss an edit to a helper in another file.
    function.__qualname__ += f"_{digest(code_digest(function), _SIMD_DIGESTS)[:8]}"
    compiled = numba.njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _QuickCache(function)
    return compiled


def helper(function: F) -> F:
    """Compile a function that only other compiled code calls. It may not allocate or return arrays.

    Without reference counts, passing arrays around costs nothing and threads do not fight over them.
    """
    inner = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(**inner, **OPTIONS)(function)
