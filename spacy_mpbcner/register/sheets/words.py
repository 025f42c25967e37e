"""The workbook's own words, in its own language. In English they are the keys of JSON too."""

from functools import cache

from ...core.messages import Message

CHECK = "check"
JOINT = "; "
#: Each column's title, and its width.
COLUMNS = {
    "document": ("sheets:document", 24),
    "label": ("sheets:label", 11),
    "text": ("sheets:text", 30),
    "score": ("sheets:score", 9),
    "start": ("sheets:start", 8),
    "end": ("sheets:end", 8),
    "context": ("sheets:context", 90),
    "place": ("sheets:place", 24),
    "name": ("sheets:name", 34),
    "yuan": ("sheets:yuan", 18),
    "amount": ("sheets:amount", 18),
    "amount to": ("sheets:amount_to", 14),
    "unit": ("sheets:unit", 11),
    "date": ("sheets:date", 12),
    "date to": ("sheets:date_to", 12),
    "vague": ("sheets:vague", 9),
    "source": ("sheets:source", 11),
    "check": ("sheets:check", 26),
    "other spellings": ("sheets:other_spellings", 34),
    "count": ("sheets:count", 9),
    "file count": ("sheets:file_count", 12),
    "files": ("sheets:files", 48),
    "first document": ("sheets:first_document", 24),
    "first place": ("sheets:first_place", 24),
    "amounts": ("sheets:amounts", 26),
    "sentence": ("sheets:sentence", 90),
    "state": ("sheets:state", 14),
    "reason": ("sheets:reason", 110),
    "value": ("sheets:value", 18),
    "row": ("sheets:row", 24),
    "heading": ("sheets:heading", 24),
    "unit from": ("sheets:unit_from", 26),
    "role": ("sheets:role", 12),
}
_CODES = {word: code for word, (code, _) in COLUMNS.items()} | {
    "mentions": "sheets:mentions",
    "entities": "sheets:entities",
    "co-occurrence": "sheets:co_occurrence",
    "skipped": "sheets:skipped",
    "read in part": "sheets:read_in_part",
    "model": "sheets:model",
    "rule": "sheets:rule",
    "confirmed": "sheets:confirmed",
    "repeat": "sheets:repeat",
    "short_name": "sheets:short_name",
    "low score": "sheets:low_score",
    "OCR": "sheets:ocr",
    "figure unclear": "sheets:figure_unclear",
    "sign unclear": "sheets:sign_unclear",
    "date unclear": "sheets:date_unclear",
    "capitals and figures differ": "sheets:capitals_and_figures_differ",
    "same sum as another row": "sheets:same_sum_as_another_row",
    "yes": "sheets:yes",
    "input": "sheets:input",
    "table": "sheets:table",
    "total": "sheets:total",
    "part": "sheets:part",
    "balance": "sheets:balance",
    "unit price": "sheets:unit_price",
    "close rival": "sheet:close_rival",
    "two statements": "sheet:two_statements",
    "doubtful row": "sheet:doubtful_row",
    "usually filled": "sheet:usually_filled",
    "row left out": "sheet:row_left_out",
    "estimate": "sheet:estimate",
    "left as text": "sheet:left_as_text",
    "unit unclear": "sheets:unit_unclear",
    "no unit": "sheets:no_unit",
    "may be counted twice": "sheets:may_be_counted_twice",
    "in an earlier document": "sheets:in_an_earlier_document",
    "parts do not add up": "sheets:parts_do_not_add_up",
}


def in_words(lang: str, *words: str) -> str:
    """Titles, sources or reasons, in one cell. A source of the user's own stays as it is."""
    return JOINT.join(
        dict.fromkeys(_worded(_CODES[one], lang) if one in _CODES else one for one in words)
    )


@cache
def _worded(code: str, lang: str) -> str:
    return Message(code).words(lang)
