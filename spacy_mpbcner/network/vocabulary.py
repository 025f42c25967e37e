"""From characters to the encoder's ids."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.positions import Positions
from ..graph.characters import Ints

_CONTINUATION = "##"
# bert-base-chinese lacks these, though Chinese prose is full of them.
_LOOKALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "–": "-", "―": "-", "…": "."}


@dataclass(frozen=True)
class Vocabulary:
    """The checkpoint's one-character pieces.

    Its own tokenizer merges digits, drops characters and obeys a literal `[SEP]`, any of which
    would cost an entity its boundary. So each character is looked up singly.
    """

    pieces: dict[str, int]
    cls_id: int
    sep_id: int
    unknown_id: int

    @staticmethod
    def single_characters(pieces: Mapping[str, int]) -> dict[str, int]:
        return {
            piece: index
            for piece, index in sorted(pieces.items())
            if len(piece.removeprefix(_CONTINUATION)) == 1
        }

    def encode(self, text: str, positions: Positions) -> Ints:
        """One id for each position."""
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
        return np.array(ids, dtype=np.int64)

    def _known_form(self, character: str) -> str:
        plain = unicodedata.normalize("NFKD", character)[0]
        # Full-width letters and digits read as ASCII; full-width punctuation keeps its own id.
        forms = [plain, plain.lower()] if plain.isascii() and character.isalnum() else []
        forms += [character, character.lower(), _LOOKALIKES.get(character, plain), plain.lower()]
        return next((form for form in forms if form in self.pieces), character)
