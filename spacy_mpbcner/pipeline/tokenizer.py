"""spaCy's Chinese character tokens, in linear time. Its own are quadratic in a text's length."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

_TOKEN = re.compile(r"(\S)( ?)|(\s+)")


class CharacterTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN.findall(text)
        words = [character or blank for character, _, blank in tokens]
        return Doc(self.vocab, words=words, spaces=[bool(space) for _, space, _ in tokens])


@registry.tokenizers("mpbcner.Characters.v1")
def make_tokenizer() -> Callable[[Language], CharacterTokenizer]:
    return lambda nlp: CharacterTokenizer(nlp.vocab)
