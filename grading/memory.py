"""Keeping a long-lived process as small as what it holds."""

import ctypes
import platform


def give_memory_back() -> None:
    """glibc keeps the pages of freed blocks, and each job's threads scatter theirs anew."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
