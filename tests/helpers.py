"""A few labelled sentences, and tiny random encoders that can learn them by heart."""

import json
import re
import string
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import torch
import transformers
from spacy.training import Example

from pretraining.held_out import Score
from pretraining.lessons import Mix
from pretraining.schemes import Scheme
from pretraining.student import SETTINGS, Student
from pretraining.train import Course, train
from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.corpus.docs import gold_doc, read_group
from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.model.engine.batches import Piece, collate, collate_gold
from spacy_mpbcner.model.engine.preparing import prepare

ROOT = Path(__file__).parent.parent
MODEL = "components.mpbcner.model"


def record(text, *mentions):
    """Each mention is `(string, label)`, at the string's first place in the text."""
    spans = [
        {"start": text.index(found), "end": text.index(found) + len(found), "label": label}
        for found, label in mentions
    ]
    return {"text": text, "spans": spans}


RECORDS = [
    record("北京银行在广西设立分行", ("北京银行", "ORG"), ("北京", "LOC"), ("广西", "LOC")),
    record(
        "他去了武汉大学人民医院。",
        ("武汉大学人民医院", "ORG"),
        ("武汉大学", "ORG"),
        ("武汉", "LOC"),
    ),
    record("白宫昨天回应了此事。", ("白宫", "LOC"), ("白宫", "ORG")),
    record("她买了华为 Mate 60 手机。", ("华为 Mate 60", "PRODUCT"), ("华为", "ORG")),
    record("今天没有会议。"),
]
TEXTS = [one["text"] for one in RECORDS]
LABEL_WORDS = {"LOC": "地名", "ORG": "机构", "PRODUCT": "产品"}
# Learning by heart is the point here, so the head is less held back than by default.
_TINY_MODEL = {"width": 32, "window": 32, "max_span": 12, "dropout": 0.0, "head_rate": 5.0}
TINY = {f"{MODEL}.{name}": value for name, value in (_TINY_MODEL | {"start": None}).items()}
# The steps after which `RECORDS`' entities score over 0.9, and all else under 0.1.
BY_HEART = 80


def set_options(settings):
    return [f"--set={key}={json.dumps(value, default=str)}" for key, value in settings.items()]


def gold(one):
    return {(span["start"], span["end"], span["label"]) for span in one["spans"]}


def found(doc, key="sc"):
    return {entity.key for entity in read_group(doc.spans[key])}


def scored(doc):
    return {entity.key: entity.score for entity in read_group(doc.spans["sc"])}


def examples(nlp, records=RECORDS, key="sc"):
    docs = [nlp.make_doc(one["text"]) for one in records]
    return [
        Example(doc, gold_doc(doc, [Entity(*span) for span in sorted(gold(one))], key))
        for doc, one in zip(docs, records, strict=True)
    ]


def write_jsonl(path, records=RECORDS):
    lines = [json.dumps(one, ensure_ascii=False) + "\n" for one in records]
    path.write_text("".join(lines), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def run_without_torch(*arguments, **options):
    """Give the output of `mpbcner`, in a process that lacks the libraries of training."""
    code = (
        "import sys; sys.modules |= dict.fromkeys(['torch', 'torch_geometric', 'transformers'])\n"
        "from spacy_mpbcner.cli.main import main; sys.exit(main())"
    )
    return subprocess.check_output([sys.executable, "-c", code, *arguments], **options)


def save_tiny_encoder(folder, model_type="bert", words=(), **settings):
    characters = "".join(TEXTS) + "地名机构产品人" + string.ascii_lowercase + string.digits + '."'
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces += sorted(set(re.sub(r"[\sA-Z]", "", characters)))
    pieces += [f"##{character}" for character in string.ascii_lowercase + string.digits]
    pieces += words
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
        pad_token_id=0,
        **settings,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def fit_tiny(encoder, records=RECORDS, *, steps=2, settings=None, overrides=None, **options):
    """`settings` are the model's, and `overrides` are any others."""
    model = {f"{MODEL}.{name}": value for name, value in (settings or {}).items()}
    overrides = TINY | model | {"training.max_steps": steps} | (overrides or {})
    if options.get("preset") == "listener":
        del overrides[f"{MODEL}.start"]
    return fit(records, encoder=encoder, overrides=overrides, progress=False, **options)


def pretrain_tiny(encoder, folder, *, steps, scores=(0.0,), **course):
    """`scores` are what the held-out set gives, in turn."""
    torch.manual_seed(0)
    settings = replace(SETTINGS, encoder=str(encoder), rank=4, encoder_dropout=0, **_TINY_MODEL)
    student, scores = Student(settings, torch.device("cpu")), iter(scores)
    words = {label: [own] for label, own in LABEL_WORDS.items()}
    scheme = Scheme("tiny", list(read_examples(RECORDS, ReadOptions(), "tiny")), words)
    course = Course(steps, lessons=4, rate=0.01, mix=Mix(forms=0), **course)
    train(
        student,
        {"tiny": scheme},
        {"tiny": 1},
        folder,
        course,
        lambda _: Score(next(scores), 0.25, {}),
    )
    return student


def fit_verified(encoder, records=RECORDS, *, verifier=None, overrides=None, **options):
    """`verifier` holds that model's settings."""
    settings = {"dimension": 32, "dropout": 0.0, "head_rate": 5.0, "encoder_rate": 5.0}
    model = {
        f"components.mpbcner_verifier.model.{name}": value
        for name, value in (settings | (verifier or {})).items()
    }
    overrides = model | (overrides or {})
    return fit_tiny(encoder, records, overrides=overrides, **{"preset": "verified"} | options)


def batch_of(network, *records):
    """One batch in tensors, with its gold and its complete labels."""
    texts = [prepare(network.blueprint, record) for record in records]
    pieces = [Piece(0, text, window) for text in texts for window in text.windows]
    gold = map(torch.from_numpy, collate_gold(pieces))
    return network.take(collate(network.blueprint, pieces)), *gold
