"""The value of a text that stands alone. `figures` has that of a span in its document."""

from ...core.spelling import BREAK, plain_figures, unwrap
from .amounts import read_amount
from .dates import read_date
from .value import LONGEST, Value


def value_of(text: str) -> Value | None:
    """None unless all of the text is one amount, one date, or one range of either."""
    text = plain_figures(unwrap(text.strip()))
    if len(text) > LONGEST or BREAK in text:
        return None
    return read_date(text) or read_amount(text)
