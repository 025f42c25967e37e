"""Fit the header model on the training tables of IM-TQA, and write its weights."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.im_tqa import read_tables
from spacy_mpbcner.documents.tables import headers
from spacy_mpbcner.documents.tables.grid import COLUMN_HEADER, DATA, ROW_HEADER, tighten

from .examples import Marks, make_up, rearrange

_WIDTH, _DEPTH, _FOLDS, _BATCH = 20, 3, 5, 24
_MADE_UP = 600
#: An n-gram must stand in this many tables, so that none gives away a table's text.
_SEEN_IN = 5
_CLASSES = {"": DATA, "column": COLUMN_HEADER, "row": ROW_HEADER}

Example = tuple[np.ndarray, headers.Links, np.ndarray]


def filled(table: Marks) -> Marks:
    kept = {cell: mark for cell, mark in table.items() if cell.text}
    return dict(zip(tighten([*kept]), kept.values(), strict=True))


def fit_grams(tables: list[Marks]) -> dict[str, list[float]]:
    texts = [{(headers.outline(cell.text), mark) for cell, mark in one.items()} for one in tables]
    seen = Counter(
        gram for one in texts for gram in set().union(*(headers.list_grams(t) for t, _ in one))
    )
    counts = Counter(pair for one in texts for pair in sorted(one))
    rows = [{g: 1 for g in headers.list_grams(text) if seen[g] >= _SEEN_IN} for text, _ in counts]
    vectorizer = DictVectorizer()
    inputs = vectorizer.fit_transform(rows)
    inputs.indices, inputs.indptr = inputs.indices.astype("i4"), inputs.indptr.astype("i4")
    model = LogisticRegression(
        l1_ratio=1, C=0.5, solver="liblinear", fit_intercept=False, random_state=0
    )
    votes = [
        model.fit(inputs, answers, np.sqrt([*counts.values()])).coef_[0].round(1) + 0.0
        for answers in (["attribute" in m for _, m in counts], [bool(m) for _, m in counts])
    ]
    named = zip(vectorizer.feature_names_, np.array(votes).T.tolist(), strict=True)
    return {gram: own for gram, own in named if any(own)}


def make_examples(real: list[Marks], made_up: list[Marks], chance: random.Random) -> list[Example]:
    """The layers must learn how far to trust n-grams that were fitted on other tables."""
    examples = []
    for fold in range(_FOLDS):
        grams = fit_grams([one for at, one in enumerate(real + made_up) if at % _FOLDS != fold])
        own = [one for at, one in enumerate(real + made_up) if at % _FOLDS == fold]
        for table in map(filled, [*own, *rearrange(real[fold::_FOLDS], chance)]):
            answers = np.array([_CLASSES[mark.partition("_")[0]] for mark in table.values()])
            examples.append((*headers.describe([*table], grams), answers))
    return examples


def join(examples: list[Example]) -> list[torch.Tensor]:
    """As one table whose parts do not touch. Large tables count for less than their cells."""
    parts, offset = [], 0
    for features, (neighbours, lines), answers in examples:
        near = np.where(neighbours < 0, -1, neighbours + offset)
        share = np.full(len(answers), len(answers) ** -0.3, np.float32)
        parts.append((features, near.T, lines.T + offset, answers, share))
        offset += len(answers)
    return [torch.from_numpy(np.concatenate(one)) for one in zip(*parts, strict=True)]


def forward(
    layers: torch.nn.ModuleList, features: torch.Tensor, near: torch.Tensor, lines: torch.Tensor
) -> torch.Tensor:
    """`headers.score_cells`, with dropout and before the softmax."""
    first, *middle, last = layers
    state = first(features).relu()
    for layer in middle:
        padded = torch.cat([state, torch.zeros_like(state[:1])])
        heard = [state, padded.index_select(0, near.flatten() % len(padded)).view(len(state), -1)]
        for line in lines.T:
            sums = torch.zeros_like(state).index_add(0, line, state)
            heard.append(sums.index_select(0, line) / line.bincount()[line, None])
        state = state + torch.nn.functional.dropout(layer(torch.cat(heard, 1)).relu(), 0.1)
    return last(state)


def fit_layers(examples: list[Example], epochs: int, chance: random.Random) -> list[np.ndarray]:
    sizes = [(examples[0][0].shape[1], _WIDTH), *[(7 * _WIDTH, _WIDTH)] * _DEPTH, (_WIDTH, 3)]
    layers = torch.nn.ModuleList(torch.nn.Linear(*size) for size in sizes)
    starts = range(0, len(examples), _BATCH)
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, epochs * len(starts))
    for _ in range(epochs):
        chance.shuffle(examples)
        for start in starts:
            features, near, lines, answers, share = join(examples[start : start + _BATCH])
            # Users' words are not IM-TQA's, so no cell may rest on its n-grams alone.
            features[:, :2] += 0.2 * torch.randn(len(features), 2)
            scores = forward(layers, features, near, lines)
            losses = torch.nn.functional.cross_entropy(scores, answers, reduction="none")
            optimizer.zero_grad()
            (losses @ share / share.sum()).backward()
            torch.nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimizer.step()
            schedule.step()
    return [torch.vstack([one.weight.T, one.bias]).detach().double().numpy() for one in layers]


def fit(real: list[Marks], epochs: int) -> headers.Weights:
    chance = random.Random(0)
    torch.manual_seed(0)
    made_up = [make_up(chance) for _ in range(_MADE_UP)]
    layers = fit_layers(make_examples(real, made_up, chance), epochs, chance)
    return headers.Weights(fit_grams(real + made_up), [one.round(2) + 0.0 for one in layers])


def format_weights(weights: headers.Weights) -> str:
    """JSON with a line for each n-gram and for each row of a layer."""
    grams = (json.dumps({g: own}, ensure_ascii=False)[1:-1] for g, own in weights.grams.items())
    layers = ("[\n" + ",\n".join(map(json.dumps, one.tolist())) + "\n]" for one in weights.layers)
    return '{"grams": {\n' + ",\n".join(grams) + '\n}, "layers": [' + ", ".join(layers) + "]}\n"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Fit the header model on IM-TQA.")
    parser.add_argument("im_tqa", type=Path, help="the folder with train_tables.json")
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--output", type=Path, default=headers.WEIGHTS)
    arguments = parser.parse_args(argv)
    weights = fit([one.marks for one in read_tables(arguments.im_tqa, "train")], arguments.epochs)
    arguments.output.write_text(format_weights(weights), encoding="utf-8")


if __name__ == "__main__":
    main()
