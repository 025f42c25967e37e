"""The registered sources of the boundary graph."""

from spacy.util import registry

from ..graph.source import GraphSource
from ..graph.words import JiebaWords


@registry.misc("mpbcner.Words.v1")
def make_words() -> GraphSource:
    return JiebaWords()
