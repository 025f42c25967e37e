"""The words that stand for a label in its prompt."""

from collections.abc import Mapping, Sequence

from .errors import MpbcnerError
from .languages import CHINESE

LabelWords = Mapping[str, str | Sequence[str] | None] | Sequence[str]

_TAGS_BY_WORDS = {
    "人名": "PER PERSON NAME NR PER.NAM",
    "称谓": "PER.NOM",
    "地名": "LOC LOCATION NS PLACE LOC.NAM",
    "场所": "LOC.NOM",
    "机构": "ORG ORGANIZATION ORGANISATION NT ORG.NAM",
    "团体": "ORG.NOM",
    "行政区": "GPE GPE.NAM GPE.NOM",
    "地址": "ADDRESS",
    "设施": "FAC FACILITY",
    "公司": "COMPANY",
    "政府": "GOVERNMENT",
    "单位": "UNIT",
    "项目": "PROJECT",
    "职位": "POSITION TITLE",
    "时间": "TIME",
    "日期": "DATE",
    "金额": "MONEY AMOUNT",
    "百分比": "PERCENT",
    "数量": "QUANTITY CARDINAL",
    "序数": "ORDINAL",
    "法律": "LAW",
    "事件": "EVENT",
    "产品": "PRODUCT",
    "作品": "WORK WORK_OF_ART",
    "语言": "LANGUAGE",
    "民族": "NORP",
    "食物": "FOOD",
    "生物": "CREATURE",
    "药物": "MEDICINE DRUG",
    "疾病": "DISEASE",
    "症状": "SYMPTOM",
}
_BUILT_IN = {tag: words for words, tags in _TAGS_BY_WORDS.items() for tag in tags.split()}
_SPELLED_OUT = {
    "PER": "person",
    "LOC": "location",
    "ORG": "organization",
    "GPE": "country or city",
    "FAC": "facility",
    "NORP": "nationality",
    "MISC": "name",
}
# A shorter label in capitals, such as DNA, is likely written so in the text too.
_LONGEST_ACRONYM = 3


def default_words(label: str, lang: str) -> str:
    if lang == CHINESE:
        return _BUILT_IN.get(label.upper(), label)
    name = label.lower() if label.isupper() and len(label) > _LONGEST_ACRONYM else label
    return _SPELLED_OUT.get(label.upper(), name.replace("_", " "))


def read_label_words(labels: object) -> dict[str, str]:
    """Take a list of labels, or a mapping from each label to a word, several words or nothing.

    A label with no words gets "", since the built-in ones depend on the language.
    """
    if isinstance(labels, list | tuple) and all(isinstance(label, str) for label in labels):
        labels = dict.fromkeys(labels)
    if not isinstance(labels, Mapping):
        raise MpbcnerError("core:labels_not_a_mapping")
    label_words = {}
    for label, words in labels.items():
        if isinstance(words, list | tuple) and all(isinstance(word, str) for word in words):
            words = " ".join(words)
        if not (isinstance(label, str) and label.strip() and isinstance(words, str | None)):
            raise MpbcnerError("core:bad_label_words", label=repr(label), words=repr(words))
        label_words[label] = (words or "").strip()
    return label_words


def label_index(labels: Sequence[str], label: str) -> int:
    if label not in labels:
        raise MpbcnerError("core:unknown_label", label=label, labels=[*labels])
    return labels.index(label)
