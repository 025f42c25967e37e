"""A pipeline that finds entities by their labels' words alone."""

from typing import cast

from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from ...core.errors import MpbcnerError
from ...pipeline.component import Mpbcner
from ...pipeline.sharing import forget_training


def from_words(config: Config, label_words: dict[str, str]) -> Language:
    model = config["components"]["mpbcner"].get("model", {})
    if config["nlp"]["pipeline"] != ["mpbcner"] or "MPBCNER" not in model.get("@architectures", ""):
        raise MpbcnerError("workflow:preset_needs_examples")
    model["start"] = model.get("start") or "bundled"
    nlp = load_model_from_config(config, auto_fill=True)
    cast(Mpbcner, nlp.get_pipe("mpbcner")).initialize(list, nlp=nlp, labels=label_words)
    forget_training(nlp)
    return nlp
