"""From a text to the encoder's ids: by character, or by word piece."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.positions import Positions, find_positions
from ..graph.characters import Ints

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_CONTINUATION = "##"
# bert-base-chinese lacks these, though Chinese prose is full of them.
_LOOKALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "–": "-", "―": "-", "…": "."}


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    cls_id: int
    sep_id: int
    unknown_id: int

    @property
    def separator_id(self) -> int | None:
        """What stands between the items of a list in prose."""
        return None

    def read(self, text: str) -> tuple[Positions, Ints]:
        """The text's positions, and an id for each."""
        raise NotImplementedError


@dataclass(frozen=True)
class Characters(Vocabulary):
    """The pretrained encoder's one-character pieces.

    Its own tokenizer merges digits, drops characters and obeys a literal `[SEP]`, any of which
    would cost an entity its boundary. So each character is looked up singly.
    """

    pieces: dict[str, int]

    @staticmethod
    def among(pieces: Mapping[str, int]) -> dict[str, int]:
        return {p: n for p, n in sorted(pieces.items()) if len(p.removeprefix(_CONTINUATION)) == 1}

    @property
    def separator_id(self) -> int | None:
        return self.pieces.get("、")

    def read(self, text: str) -> tuple[Positions, Ints]:
        positions = find_positions(text)
        forms = {character: self._known_form(character) for character in set(text)}
        ids = []
        word_goes_on_at = -1
        for start, end in zip(positions.starts, positions.ends, strict=True):
            form = forms[text[start]]
            index = self.pieces.get(form, self.unknown_id)
            if form.isascii() and form.isalnum():
                if start == word_goes_on_at:
                    index = self.pieces.get(_CONTINUATION + form, index)
                word_goes_on_at = end
            ids.append(index)
        return positions, np.array(ids, dtype=np.int64)

    def _known_form(self, character: str) -> str:
        plain = unicodedata.normalize("NFKD", character)[0]
        # Full-width letters and digits read as ASCII; full-width punctuation keeps its own id.
        forms = [plain, plain.lower()] if plain.isascii() and character.isalnum() else []
        forms += [character, character.lower(), _LOOKALIKES.get(character, plain), plain.lower()]
        return next((form for form in forms if form in self.pieces), character)


@dataclass(frozen=True)
class WordPieces(Vocabulary):
    """The encoder's own tokenizer, as JSON, for languages whose entities are whole words."""

    tokenizer: str

    def read(self, text: str) -> tuple[Positions, Ints]:
        encoding = _load_tokenizer(self.tokenizer).encode(text, add_special_tokens=False)
        positions, ids = Positions([], []), []
        for index, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            # Some tokenizers count the space before a word as part of it.
            if visible := text[start:end].lstrip():
                positions.starts.append(end - len(visible))
                positions.ends.append(end - len(visible) + len(visible.rstrip()))
                ids.append(index)
        return positions, np.array(ids, dtype=np.int64)


def vocabulary_from_json(**saved: Any) -> Vocabulary:
    return WordPieces(**saved) if "tokenizer" in saved else Characters(**saved)


@lru_cache(maxsize=4)
def _load_tokenizer(saved: str) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(saved)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # A "[SEP]" in a user's text is text.
    return tokenizer
