"""Keeps a process that runs for months small. `python -m tests.bench.load memory` measures it."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8  # from glibc's malloc.h

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_between_threads() -> None:
    """Use one heap. Otherwise each thread has its own, which stays as large as its largest map."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def collect_rarely() -> None:
    """Tune the garbage collector, once the libraries are loaded."""
    gc.collect()
    gc.freeze()  # the rest need not be searched for garbage again
    # Most of what a request or a mail makes is freed as it ends, so collections can be rare.
    # Then they must soon reach the older generations too, or garbage piles up there.
    gc.set_threshold(5_000, 1, 1)


def give_back() -> None:
    """Return to the system the gaps that freed images leave between sprites."""
    if _glibc:
        _glibc.malloc_trim(0)
