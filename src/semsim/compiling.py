"""How semsim compiles with numba. Importing this module imports numba, which takes half a second."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from semsim.cache import code_digest

F = TypeVar("F", bound=Callable[..., Any])

# All of fastmath but its promise of finite values: diverging training must still show as NaN.
OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "arcp", "nsz"}}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # numba names its cache after the function, and would miss an edit to a helper in another file.
    function.__qualname__ += f"_{code_digest(function)[:8]}"
    try:
        return numba.njit(cache=True, **OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        return numba.njit(**OPTIONS)(function)


def helper(function: F) -> F:
    """Compile a function that only other compiled code calls. It may not allocate or return arrays.

    Without reference counts, passing arrays around costs nothing and threads do not fight over them.
    """
    inner = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(**inner, **OPTIONS)(function)
