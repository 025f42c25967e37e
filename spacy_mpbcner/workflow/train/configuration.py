"""A preset's config, with the user's changes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from catalogue import RegistryError
from spacy.language import DEFAULT_CONFIG
from thinc.api import Config, ConfigValidationError

from ...core.errors import MpbcnerError
from ...core.languages import CHINESE_ENCODER, default_encoder
from ...pipeline.sharing import reveal_paths

_MAX_SEED = 2**32 - 1


def configure(
    path: Path,
    encoder: str | Path | None,
    lang: str | None,
    seed: int | None,
    overrides: Mapping[str, Any],
) -> Config:
    with explaining_config(path):
        config = spacy.util.load_config(path, overrides=dict(overrides))
    if "mpbcner" not in config.get("components", {}) or not {"nlp", "paths"} <= config.keys():
        raise MpbcnerError("workflow:config_lacks_sections", path=path)
    training = config.setdefault("training", {})
    if unknown := sorted(training.keys() - DEFAULT_CONFIG["training"].keys()):
        raise MpbcnerError("workflow:unknown_setting", name=unknown[0])
    if missing := sorted({"seed", "gpu_allocator"} - training.keys()):
        raise MpbcnerError("workflow:missing_setting", path=path, name=missing[0])
    if isinstance(training.get("dropout"), int):
        training["dropout"] = float(training["dropout"])  # spaCy takes a 0 for a schedule.
    if encoder is not None:
        if "encoder" not in config["paths"]:
            raise MpbcnerError("workflow:no_encoder_path", path=path)
        config["paths"]["encoder"] = str(encoder)
    if seed is not None:
        if not 0 <= seed <= _MAX_SEED:
            raise MpbcnerError("workflow:bad_seed", most=_MAX_SEED, seed=seed)
        config.setdefault("system", {})["seed"] = seed
    if lang is not None and lang != config["nlp"].get("lang"):
        try:
            spacy.blank(lang)
        except ImportError as error:
            raise MpbcnerError("workflow:unknown_language", lang=lang, error=error) from None
        config["nlp"]["lang"] = lang
        config["nlp"].pop("tokenizer", None)
        if encoder is None and config["paths"].get("encoder") == CHINESE_ENCODER:
            config["paths"]["encoder"] = default_encoder(lang)
    reveal_paths(config)
    if "transformer" in config["components"] and not spacy.util.is_package("spacy-transformers"):
        raise MpbcnerError("workflow:needs_listener")
    return config


@contextmanager
def explaining_config(name: str | Path) -> Iterator[None]:
    try:
        yield
    except (ConfigValidationError, RegistryError) as error:
        raise MpbcnerError("workflow:bad_config", name=name, cause=str(error).strip()) from None


def with_located_encoder(config: Config) -> Config:
    """A copy in which a shared transformer reads the encoder from this machine, if it is here."""
    config = config.copy()
    if "transformer" in config["components"] and (name := config["paths"].get("encoder")):
        from ...model.network.encoder.pretrained import locate_checked

        config["paths"]["encoder"] = locate_checked(name)
    return config
