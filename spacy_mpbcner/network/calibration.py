"""The offset to each span's logit, chosen with no development set."""

import math
from collections.abc import Iterable

from ..core.entities import Record

# The mentions of each label between which the best offset was seen to fall.
_FEW, _MANY = 10, 150


def choose_offset(sample: Iterable[Record], *, at_ten: float, slope: float) -> float:
    """With few examples a model under-predicts. With many, the weighted loss over-predicts."""
    distinct = {(record.text, entity.key) for record in sample for entity in record.entities}
    per_label = len(distinct) / max(1, len({label for _, (_, _, label) in distinct}))
    return at_ten - slope * math.log10(min(max(per_label, _FEW), _MANY) / _FEW)
