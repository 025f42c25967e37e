"""Ask pdfium one thing of many characters or objects, with no Python between the calls.

A page has thousands of both, and pdfium has no call for more than one. Handles are addresses here.
"""

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def object_at(address: int) -> Any:
    return ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)


@cache
def _plain(name: str) -> Any:
    """The function with addresses for its pointers, which ctypes then need not build."""
    function = getattr(pdfium, name)
    result, *arguments = (
        ctypes.c_size_t if hasattr(one, "contents") else one
        for one in (function.restype, *function.argtypes)
    )
    return ctypes.PYFUNCTYPE(result, *arguments)(address_of(function))


def ask(name: str, *arguments: int | Iterable[int]) -> list[Any]:
    """The function's results. An argument that is a number is the same for every call."""
    return [
        *map(_plain(name), *(repeat(one) if isinstance(one, int) else one for one in arguments))
    ]


def fill(name: str, kind: type, width: int, *arguments: int | Sequence[int]) -> np.ndarray:
    """A row for each call, of the `width` numbers that it writes through its last arguments."""
    count = max(len(one) for one in arguments if not isinstance(one, int))
    rows: np.ndarray = np.zeros((count, width), kind)
    start, size = rows.ctypes.data, rows.itemsize
    pointers = range(len(_plain(name).argtypes) - len(arguments))
    ends = (range(start + at * size, start + rows.nbytes, width * size) for at in pointers)
    ask(name, *arguments, *ends)
    return rows.astype(float)
