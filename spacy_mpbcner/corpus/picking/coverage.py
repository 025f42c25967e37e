"""Choose a few items that between them cover the most."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

#: What a feature is still worth each time that it has been covered.
DECAY = 0.3


def best_first(size: int, gain: Callable[[int], float]) -> Iterator[int]:
    """Yield indices, and ties in order. Gains may fall between two of them, but never rise."""
    heap = sorted((-gain(index), index) for index in range(size))
    while heap:
        index = heapq.heappop(heap)[1]
        # One that still leads when it is refreshed is the best.
        fresh = -gain(index), index
        if heap and fresh > heap[0]:
            heapq.heappush(heap, fresh)
        else:
            yield index


def choose_covering(
    items: Sequence[Mapping[Hashable, float]], count: int, covered: Iterable[Hashable] = ()
) -> list[int]:
    """Each item gives its features' worth. Return indices, the best first."""
    times, chosen = Counter(covered), []

    def gain(index: int) -> float:
        return sum(worth * DECAY ** times[key] for key, worth in items[index].items())

    for index in islice(best_first(len(items), gain), count):
        chosen.append(index)
        times.update(items[index].keys())
    return chosen
