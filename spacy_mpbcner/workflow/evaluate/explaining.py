"""The verifier's reasons for a text's entities, as plain data."""

import re
from typing import Any

from ...core.entities import Entity, Record
from ...core.errors import MpbcnerError
from ...pipeline.plain_pipeline import Pipeline
from ..files.loading import find_verifier
from ..predict.prediction import predict_records


def explain_text(
    nlp: Pipeline, text: str, *, phrase: str | None, nearest: int
) -> list[dict[str, Any]]:
    """Explain each entity found, or else each place where `phrase` stands, found or not."""
    verifier = find_verifier(nlp)
    [found] = predict_records(nlp, [Record(text)])
    spans = list(dict.fromkeys(entity[:2] for entity in found.entities))
    if phrase is not None:
        spans = [match.span() for match in re.finditer(re.escape(phrase), text)]
        if not spans:
            raise MpbcnerError("workflow:phrase_not_in_text", phrase=phrase)
    explanations = verifier.explain_all(
        text, [Entity(*span, "") for span in spans], nearest=nearest
    )
    return [
        {
            "start": start,
            "end": end,
            "text": text[start:end],
            "marked": {one.label: one.score for one in found.entities if one[:2] == (start, end)},
            "similarities": own.similarities,
            "no_entity": own.no_entity,
            "nearest": [one._asdict() | {"similarity": cosine} for one, cosine in own.nearest],
            "vector": own.vector.tolist(),
        }
        for (start, end), own in zip(spans, explanations, strict=True)
    ]
