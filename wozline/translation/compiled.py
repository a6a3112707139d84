"""Compiles the inner loops of training and decoding."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be taken in any order, which lets them use vector instructions.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def compiled(function: Function) -> Function:
    """Machine code that releases the GIL, cached beside the source or else in the user's cache folder."""
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # neither folder can be written, so each process compiles for itself
        return cast(Function, numba.njit(**OPTIONS)(function))
