"""Each corpus as a pool to sample from, a development set held out of it, and a test set."""

import json
import random
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.core.entities import Entity, Record, in_reading_order
from spacy_mpbcner.core.languages import CHINESE
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.relabelling import relabel
from spacy_mpbcner.corpus.sampling import sample_k_shot

_FILES = {
    "msra": ("msra/train.txt", "msra/test_label.txt"),
    "weibo": ("weibo/weiboNER_2nd_conll.train", "weibo/weiboNER_2nd_conll.test"),
    "weibo8": ("weibo/weiboNER_2nd_conll.train", "weibo/weiboNER_2nd_conll.test"),
    "chinese_nested": ("chinese_nested/new_eval.json", "chinese_nested/new_test.json"),
    "cmeee": ("cmeee/chip2020_train_data.txt", "cmeee/CMeEE_dev.json"),
    "genia": ("genia/dev.json", "genia/test.json"),
    "ontonotes": ("ontonotes/train.gold_conll", "ontonotes/test.gold_conll"),
    "ga": ("ga/train.jsonl", "ga/test.jsonl"),
}
CORPORA = (*_FILES, "policy", "msra_unbalanced")
_DEV_SIZES = {"msra": 450, "weibo": 300, "chinese_nested": 130, "cmeee": 180}
_WEIBO_MERGES = {
    f"{kind}.{form}": kind for kind in ("PER", "LOC", "ORG", "GPE") for form in ("NAM", "NOM")
}
_CMEEE_WORDS = {
    "bod": "身体",
    "dep": "科室",
    "dis": "疾病",
    "dru": "药物",
    "equ": "医疗设备",
    "ite": "检验项目",
    "mic": "微生物",
    "pro": "医疗程序",
    "sym": "症状",
}
_SPLIT_SEED = 99
_RARE_MENTIONS = 10
_SCORED_TEXTS = 500


class Corpus(NamedTuple):
    pool: list[Record]
    dev: list[Record]
    test: list[Record]
    label_words: dict[str, str] | None
    lang: str
    #: A label that gets only ten mentions, whatever K is.
    rare_label: str | None = None

    def sample(self, k: int, seed: int) -> list[Record]:
        """K mentions of each label. For GENIA, as in its paper, K percent of the texts."""
        if self.rare_label:
            holders, others = (
                [r for r in self.pool if any(e.label == self.rare_label for e in r.entities) == has]
                for has in (True, False)
            )
            rare = sample_k_shot(holders, _RARE_MENTIONS, seed=seed)
            return rare + sample_k_shot(others, k, seed=seed)
        if self.lang == CHINESE:
            return sample_k_shot(self.pool, k, seed=seed)
        return random.Random(seed).sample(self.pool, round(len(self.pool) * k / 100))


def fixed_draw(records: list[Record]) -> list[Record]:
    return random.Random(0).sample(records, _SCORED_TEXTS) if records[_SCORED_TEXTS:] else records


@cache
def load_corpus(folder: Path, name: str) -> Corpus:
    """`dev` is for choosing defaults. No training run sees it, or the test set."""
    if name == "msra_unbalanced":
        return load_corpus(folder, "msra")._replace(rare_label="ORG")
    pool, test = _read_policy(folder) if name == "policy" else read_in_order(folder, name)
    random.Random(_SPLIT_SEED).shuffle(pool)
    dev = pool[: _DEV_SIZES.get(name, 0)]
    held_out = {record.text for record in dev + test}
    pool = [record for record in pool if record.text not in held_out]
    words = _CMEEE_WORDS if name == "cmeee" else None
    return Corpus(pool, dev, test, words, "en" if name == "genia" else CHINESE)


def read_in_order(folder: Path, name: str) -> tuple[list[Record], list[Record]]:
    def read(file: str) -> list[Record]:
        merges = _WEIBO_MERGES if name == "weibo" else {}
        return list(relabel(read_corpus(folder / file), merges, (), file))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MpbcnerWarning)  # The corpora's known small faults.
        return read(_FILES[name][0]), read(_FILES[name][1])


def _read_policy(folder: Path) -> tuple[list[Record], list[Record]]:
    pool, test = ([record for one in half for record in one] for half in policy_documents(folder))
    return pool, test


def policy_documents(folder: Path) -> tuple[list[list[Record]], list[list[Record]]]:
    """Each document's sentences. Half of the documents are the test set."""
    by_document: dict[str, list[Record]] = {}
    for row in json.loads((folder / "policy/entity.json").read_text(encoding="utf-8")):
        entities = {
            Entity(first, last + 1, label) for _, label, (first, last) in row["entity_list"]
        }
        filled = in_reading_order(entity for entity in entities if entity.end > entity.start)
        by_document.setdefault(row["sid"].split("_")[0], []).append(Record(row["sentence"], filled))
    documents = [by_document[name] for name in sorted(by_document)]
    random.Random(_SPLIT_SEED).shuffle(documents)
    return documents[::2], documents[1::2]
