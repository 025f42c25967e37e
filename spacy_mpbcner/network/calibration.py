"""The offset to each span's logit, chosen with no development set."""

import math

from .settings import HeadSettings

# The mentions of each label between which the best offset was seen to fall.
_FEW, _MANY = 10, 150


def choose_offset(settings: HeadSettings, mentions_per_label: float) -> float:
    """With few examples a model under-predicts. With many, the weighted loss over-predicts."""
    mentions = min(max(mentions_per_label, _FEW), _MANY)
    return settings.calibration - settings.calibration_slope * math.log10(mentions / _FEW)
