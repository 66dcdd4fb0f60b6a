"""Working through any number of texts in bounded memory."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")
TEXTS_PER_CHUNK, CHARACTERS_PER_CHUNK = 512, 100_000


def _characters(item: Any) -> int:
    """An item is a text, a split text, or a tuple that begins with one and may hold another text."""
    first, *rest = item if isinstance(item, tuple) else (item,)
    return len(first if isinstance(first, str) else first.text) + sum(len(one) for one in rest if isinstance(one, str))


def in_chunks(work: Callable[[list[Any]], list[Result]], items: Iterable[Any], overlap: bool) -> list[Result]:
    """With `overlap`, two chunks are in hand at once: Python works on one while the network reads the other."""
    chunks: list[list[Any]] = []
    size = CHARACTERS_PER_CHUNK
    for item in items:
        if size >= CHARACTERS_PER_CHUNK or len(chunks[-1]) == TEXTS_PER_CHUNK:
            chunks.append([])
            size = 0
        chunks[-1].append(item)
        size += (characters := _characters(item))
        # Ctrl-C waits for a thread's chunk, and two huge texts would double the memory.
        overlap = overlap and characters <= CHARACTERS_PER_CHUNK
    if not overlap or len(chunks) < 2:
        return [result for chunk in chunks for result in work(chunk)]
    with ThreadPoolExecutor(2) as pool:
        return [result for results in pool.map(work, chunks) for result in results]
