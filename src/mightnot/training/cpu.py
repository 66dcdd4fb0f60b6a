"""Process-wide settings that make training on a CPU faster, held only while it lasts."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def _keep_freed_memory(keep: bool) -> None:
    """glibc hands each large tensor back to the kernel, and the next step faults every page in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0 if keep else 65536)
        libc.mallopt(M_TRIM_THRESHOLD, 2**31 - 1 if keep else 2**25)
    release_freed_memory()


def release_freed_memory() -> None:
    """Cached kernels pin parts of the heap, and the holes between them grow by a gigabyte in a thousand steps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def tuned_cpu(threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    # The probabilities of rare words underflow, and arithmetic on denormals is many times slower.
    torch.set_flush_denormal(True)
    _keep_freed_memory(True)
    try:
        yield
    finally:
        _keep_freed_memory(False)
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)
