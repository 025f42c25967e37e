"""The registered parsers, whose words make the boundary graph."""

from pathlib import Path

from spacy.util import registry

from ..model.graph.ddparser import DDParserFile, DDParserWorker
from ..model.graph.embedded import Words
from ..model.graph.parser import Parser
from ..model.graph.spacy_arcs import DocArcs, SpacyParser


@registry.misc("mpbcner.Words.v1")
def make_words() -> Parser:
    return Words()


@registry.misc("mpbcner.SpacyParser.v1")
def make_spacy_parser(name: str = "zh_core_web_sm") -> Parser:
    return SpacyParser(name)


@registry.misc("mpbcner.DocArcs.v1")
def make_doc_arcs() -> Parser:
    return DocArcs()


@registry.misc("mpbcner.DDParser.v1")
def make_ddparser(
    python: str | None = None, model: str | None = None, timeout: float = 300.0
) -> Parser:
    return DDParserWorker(python, model, timeout)


@registry.misc("mpbcner.DDParserFile.v1")
def make_ddparser_file(path: str) -> Parser:
    return DDParserFile(Path(path))
