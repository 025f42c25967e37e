"""What depends on a pipeline's language, by spaCy's code for it."""

CHINESE = "zh"
CHINESE_ENCODER = "google-bert/bert-base-chinese"
_ENCODERS = {CHINESE: CHINESE_ENCODER, "en": "google-bert/bert-base-cased"}
_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
# Korean has spaces, but joins its particles to names.
_READ_BY_CHARACTER = {CHINESE, "ja", "ko"}


def reads_by_character(lang: str) -> bool:
    """Whether any character can begin or end an entity. Other languages have whole words."""
    return lang in _READ_BY_CHARACTER


def default_encoder(lang: str) -> str:
    return _ENCODERS.get(lang, _MULTILINGUAL_ENCODER)
