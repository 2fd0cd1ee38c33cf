"""Keeping a long-lived process as small as what it holds. Only glibc needs the help."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# From malloc.h.
M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Before any thread starts. Each would get a heap whose free end is never given back."""
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)


def give_memory_back() -> None:
    """glibc keeps the pages of freed blocks."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
