"""People share pipelines, so a saved one holds no word that it has read and no local path."""

import copy
import os
from collections.abc import Callable, Iterator
from typing import Any, cast

from spacy.language import Language
from spacy.util import registry
from spacy.vocab import Vocab, create_vocab
from thinc.api import Config

from ..core.local_paths import hide, reveal

SHAREABLE = "mpbcner.Shareable.v1"
_PATH_KEYS = {"encoder", "start", "name", "path", "model", "python", "vectors", "init_tok2vec"}
_SAMPLE_KEYS = {"train", "dev", "labels"}


def shareable(nlp: Language) -> Language:
    """Fit only to be saved, since its components keep the old vocabulary."""
    _hide_paths(nlp)
    twin = copy.copy(nlp)
    twin.vocab = _bare_vocab(nlp)
    return twin


@registry.callbacks(SHAREABLE)
def make_shareable() -> Callable[[Language], Language]:
    """For `training.before_to_disk`."""
    return shareable


def forget_training(nlp: Language) -> None:
    """So that a plain `nlp.to_disk` is safe too. Others' components may depend on the words."""
    _hide_paths(nlp)
    if all(map(_is_known, nlp.config["components"].values())):
        old: Any = nlp.tokenizer
        nlp.vocab = _bare_vocab(nlp)
        new = registry.resolve({"maker": nlp.config["nlp"]["tokenizer"]})["maker"](nlp)
        new.from_bytes(old.to_bytes(exclude=["vocab"]), exclude=["vocab"])
        nlp.tokenizer = new
        for _, pipe in nlp.components:
            cast(Any, pipe).vocab = nlp.vocab


def reveal_paths(config: Config) -> None:
    for section, key in _path_settings(config):
        section[key] = reveal(section[key])


def _hide_paths(nlp: Language) -> None:
    config = nlp.config
    for name, settings in config["components"].items():
        if settings["factory"] == "transformer":
            shared: Any = nlp.get_pipe(name)
            if shared.model.transformer is not None:
                shared.model.transformer.config.name_or_path = shared.model.attrs["name"] = ""
    paths = config.get("paths", {})
    paths.update(dict.fromkeys(_SAMPLE_KEYS & paths.keys()))
    for section, key in _path_settings(config):
        if os.path.isabs(section[key]) or os.path.exists(section[key]):
            section[key] = hide(section[key])


def _path_settings(config: Config) -> Iterator[tuple[dict[str, Any], str]]:
    """All but those that another's component reads, which it may need in order to load."""
    components, paths = config.get("components", {}).values(), config.get("paths", {})
    others = str([one for one in components if not _is_known(one)])
    for key, value in paths.items():
        if isinstance(value, str) and f"paths.{key}" not in others:
            yield paths, key
    sections = [config.get(name, {}) for name in ("corpora", "training", "initialize")]
    sections += filter(_is_known, components)
    for section in sections:
        sections += [value for value in section.values() if isinstance(value, dict)]
        yield from ((section, k) for k in _PATH_KEYS if isinstance(section.get(k), str))


def _is_known(component: dict[str, Any]) -> bool:
    factory = component.get("factory", "")
    return bool(factory.startswith("mpbcner") or factory == "transformer")


def _bare_vocab(nlp: Language) -> Vocab:
    vocab, old = create_vocab(nlp.lang, nlp.Defaults), nlp.vocab
    vectors = copy.copy(old.vectors)
    vectors.strings = vocab.strings  # Or it would bring all the old ones with it.
    vocab.lookups, vocab.vectors = old.lookups, vectors
    for _, pipe in nlp.components:
        for label in getattr(pipe, "labels", ()):
            vocab.strings.add(str(label))
    for key in old.vectors.keys():  # noqa: SIM118
        if key in old.strings:
            vocab.strings.add(old.strings[key])
    return vocab
