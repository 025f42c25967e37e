"""The training data, as sets of texts that are each marked in full for their own labels."""

import json
import tomllib
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spacy_mpbcner.core.entities import Entity, Record, in_reading_order
from spacy_mpbcner.corpus.formats import inline
from spacy_mpbcner.corpus.source import ReadOptions, Source

from .figures import WORDS, with_figures
from .kinds import KINDS
from .sources import labelled

PASSAGES = Path(__file__).with_name("passages")
#: Each source's share of the lessons. The written passages have the rest.
SHARES = {
    labelled.NAME: 0.5,
    "uner_gsdsimp": 0.06,
    "multiconer2023": 0.05,
    "fewfc_roles": 0.06,
    "fewfc": 0.02,
    "kdconv": 0.01,
    "cmrc2018_qa": 0.02,
    "drcd_qa": 0.03,
    "video_music_book": 0.02,
}
_FIGURES_SHARE = 0.01
HELD_OUT_SOURCES = "crosswoz", "massive_cn"
#: Never trained on, so that the recipe and the offset are chosen on schemes that are new to it.
HELD_OUT = (
    *(*HELD_OUT_SOURCES, "analysis-maintenance", "audit-tax-inspection", "clinical-surgery"),
    *("contract-carriage", "court-labour-arbitration", "police-telecom-fraud"),
    *("policy-approval", "procurement-complaints", "field-archaeology", "field-weather"),
)
_SYNONYMS = {
    "人名": ["人物", "姓名", "人", "人员", "人的名字"],
    "地名": ["地点", "地区", "地理位置", "地方", "国家、城市等地方的名称"],
    "机构名": ["机构", "组织", "组织机构", "单位", "公司、机关、团体等组织的名称"],
    "法院或仲裁机构": ["法院"],
    "职务": ["职位", "头衔"],
    "地点": ["地名", "位置"],
    "组织机构": ["机构", "组织"],
    "食物": ["食品", "吃的东西"],
    "疾病": ["病名", "疾病名称"],
    "药物或疫苗": ["药物", "药品"],
    "身体部位": ["身体", "器官"],
    "影视作品": ["电影", "影视剧", "片名"],
    "文字作品": ["作品", "著作"],
    "书名": ["图书", "小说名"],
    "歌曲名": ["歌曲", "音乐"],
    "职业": ["职位", "身份"],
    "公司": ["企业", "公司名称"],
    "其他产品": ["产品", "商品"],
}


@dataclass(frozen=True)
class Scheme:
    """`words` holds each label's name, and then its other names and descriptions.

    In an open scheme, a text is marked in full only for the kinds and the labels that it names.
    """

    name: str
    records: list[Record]
    words: dict[str, list[str]]
    is_open: bool = False

    @cached_property
    def labels(self) -> list[str]:
        return list(self.words)

    @cached_property
    def mentions(self) -> dict[str, list[tuple[Record, Entity]]]:
        """By label."""
        mentions: dict[str, list[tuple[Record, Entity]]] = {}
        for record in self.records:
            for entity in record.entities:
                mentions.setdefault(entity.label, []).append((record, entity))
        return mentions


def read_passages(file: Path) -> Scheme:
    given = tomllib.loads(file.read_text(encoding="utf-8"))
    words = {label: [label, *others] for label, others in given["labels"].items()}
    return Scheme(file.stem, [_parse(one, words) for one in given["passages"]], words)


def read_open_source(file: Path) -> Scheme:
    records = [
        Record(
            row["text"],
            [Entity(one["start"], one["end"], one["label"]) for one in row["spans"]],
            {"absent": row.get("absent", [])},
        )
        for row in map(json.loads, file.read_bytes().splitlines())
    ]
    if file.stem == "fewfc":  # It marks a figure only as an event's argument.
        replaced = ("金额", "日期", "比例")
        records = [
            with_figures(r.text, [one for one in r.entities if one.label not in replaced])
            for r in records
        ]
    if file.stem == labelled.NAME:
        return open_scheme(records + labelled.read_written())
    # CMRC has a blank question, whose answer is of no use.
    labels = sorted(
        {one.label for record in records for one in record.entities if one.label.strip()}
    )
    # "Other people" says nothing without the labels that it is other than.
    words = {one: [one] * (not one.startswith("其他")) + _SYNONYMS.get(one, []) for one in labels}
    words |= {label: own for label, own in WORDS.items() if label in words}
    return Scheme(file.stem, records, {label: own for label, own in words.items() if own})


def open_scheme(records: list[Record]) -> Scheme:
    words = {one.label: [one.label] for record in records for one in record.entities}
    return Scheme(labelled.NAME, records, words | labelled.read_words() | KINDS, is_open=True)


def read_schemes(records: Path | None) -> tuple[dict[str, float], dict[str, Scheme]]:
    """Each scheme's share, and the schemes, by name."""
    written = [read_passages(file) for file in sorted(PASSAGES.glob("*.toml"))]
    shares = dict(SHARES) if records else {}
    sources = [*SHARES, *HELD_OUT_SOURCES]
    schemes = [read_open_source(records / f"{name}.jsonl") for name in sources if records]
    trained = [one for one in written if one.name not in HELD_OUT]
    figures = [with_figures(record.text, []) for one in trained for record in one.records]
    schemes.append(Scheme("figures", [one for one in figures if one.entities], WORDS))
    shares["figures"] = _FIGURES_SHARE
    sizes = {one.name: sum(len(record.text) for record in one.records) for one in trained}
    rest = 1 - sum(shares.values())
    shares |= {name: rest * size / sum(sizes.values()) for name, size in sizes.items()}
    return shares, {scheme.name: scheme for scheme in schemes + written}


def _parse(marked: str, labels: Container[str]) -> Record:
    # Read so, a stray bracket stays in the text, and a passage may hold none.
    record = inline.parse(marked, labels, Source("a passage", ReadOptions(labelled=False)))
    if {"[", "]"} & set(record.text):
        raise ValueError(f"A bracket has no partner or no label in {marked!r}.")
    return Record(record.text, in_reading_order(record.entities))
