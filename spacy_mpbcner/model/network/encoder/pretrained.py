"""Read a pretrained BERT, RoBERTa or ERNIE. Only training needs this, and transformers."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ....core.errors import MpbcnerError
from ....core.languages import default_encoder, reads_by_character
from ....core.local_paths import reveal
from ...engine.blueprint import EncoderShape
from ...engine.settings import EncoderSettings
from ...engine.vocabulary import Characters, Vocabulary, WordPieces
from .hub import first_line, locate, unusable
from .layer import ACTIVATIONS

_POSITIONS_FOLLOW_PADDING = {"roberta", "xlm-roberta"}
_MODEL_TYPES = {"bert", "ernie", *_POSITIONS_FOLLOW_PADDING}
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


class Pretrained:
    """An encoder's lowest `depth` layers, or all of them if it has fewer."""

    def __init__(self, settings: EncoderSettings, lang: str) -> None:
        name = reveal(settings.encoder or default_encoder(lang))
        self._tokenizer, self.model = _load(name)
        config, tokenizer = self.model.config, self._tokenizer
        self._first_position = (
            config.pad_token_id + 1 if config.model_type in _POSITIONS_FOLLOW_PADDING else 0
        )
        self.shape = EncoderShape(
            vocabulary_size=config.vocab_size,
            width=config.hidden_size,
            inner_width=config.intermediate_size,
            heads=config.num_attention_heads,
            layers=min(settings.depth, config.num_hidden_layers),
            max_positions=config.max_position_embeddings - self._first_position,
            activation=config.hidden_act,
            norm_eps=config.layer_norm_eps,
        )
        special_ids = {
            "cls_id": tokenizer.cls_token_id,
            "sep_id": tokenizer.sep_token_id,
            "unknown_id": tokenizer.unk_token_id,
        }
        characters = Characters.among(tokenizer.get_vocab())
        self.vocabulary: Vocabulary = (
            Characters(characters, **special_ids)
            if reads_by_character(lang)
            else WordPieces(tokenizer.backend_tokenizer.to_str(), **special_ids)
        )
        if not characters:
            raise MpbcnerError("model:no_vocabulary", name=name)

    def word_ids(self, words: str) -> list[int]:
        """Label words in the encoder's own pieces, since they need no character offsets."""
        ids: list[int] = self._tokenizer.encode(words, add_special_tokens=False)
        if self.vocabulary.unknown_id in ids:
            ids = self._tokenizer.encode(words.lower(), add_special_tokens=False)
        return ids or [self.vocabulary.unknown_id]

    def weights(self) -> dict[str, Tensor]:
        """The weights under the names that `Encoder` gives them."""
        theirs = self.model.state_dict()
        # One segment and one task are ever used, so their vectors fold into the positions'.
        positions = theirs["embeddings.position_embeddings.weight"][self._first_position :]
        positions = positions + theirs["embeddings.token_type_embeddings.weight"][0]
        if getattr(self.model.config, "use_task_id", False):
            positions = positions + theirs["embeddings.task_type_embeddings.weight"][0]
        ours = {
            "pieces.weight": theirs["embeddings.word_embeddings.weight"],
            "positions.weight": positions,
        }
        for kind in ("weight", "bias"):
            ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
            for layer in range(self.shape.layers):
                for part, their_part in _LAYER_PARTS.items():
                    their_name = f"encoder.layer.{layer}.{their_part}.{kind}"
                    ours[f"layers.{layer}.{part}.{kind}"] = theirs[their_name]
        return ours


def locate_checked(name: str) -> str:
    """For spacy-transformers, which would ask the hub, and explains no failure."""
    with _explaining(name):
        _read_config(source := locate(name))
    return source


def _read_config(source: str) -> Any:
    """Google's and HFL's own downloads call it bert_config.json, and name no type of model."""
    from transformers import AutoConfig, BertConfig

    files = (Path(source, file) for file in ("config.json", "bert_config.json"))
    if file := next(filter(Path.is_file, files), None):
        given = json.loads(file.read_bytes())
        if "model_type" not in given:
            return BertConfig(**given)
    return AutoConfig.from_pretrained(file or source, trust_remote_code=False)


def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    with _explaining(name):
        config = _read_config(source := locate(name))
    if config.model_type not in _MODEL_TYPES or config.hidden_act not in ACTIVATIONS:
        raise MpbcnerError(
            "model:unknown_encoder_type",
            name=name,
            type=config.model_type,
            types=sorted(_MODEL_TYPES),
            activations=[*ACTIVATIONS],
        )
    with _explaining(name):
        tokenizer = AutoTokenizer.from_pretrained(source, config=config, trust_remote_code=False)
        options = {"dtype": torch.float32, "add_pooling_layer": False, "output_loading_info": True}
        model, report = AutoModel.from_pretrained(source, config=config, **options)
    if missing := sorted(report["missing_keys"]):
        raise MpbcnerError("model:missing_weights", name=name, count=len(missing), first=missing[0])
    return tokenizer, model


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    """Silence the report on the unused pretraining heads, and explain any failure."""
    from transformers.utils import logging

    # Or, for weights that are only in a .bin file, a thread asks the hub to convert them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except MpbcnerError:
        raise
    except Exception as error:  # The hub, the file system and three formats each raise their own.
        raise unusable(name, first_line(error)) from error
    finally:
        logging.set_verbosity(verbosity)
