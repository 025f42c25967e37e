"""The catalogue of messages agrees with the code, and is whole in both languages."""

import ast
import re
from collections import Counter
from string import Formatter

import polib
import pytest

from spacy_mpbcner.core.messages import CATALOGUE, FOR_PAGE

PACKAGE = CATALOGUE.parents[1]
FILES = {file.stem: polib.pofile(str(file), encoding="utf-8") for file in CATALOGUE.glob("*.po")}
ENTRIES = {entry.msgctxt: entry for file in FILES.values() for entry in file}
CODE = re.compile(r"[a-z_]+:[a-z][a-z0-9_]*")
TREES = {file: ast.parse(file.read_text("utf-8")) for file in PACKAGE.rglob("*.py")}
TAKERS = {
    "Message",
    "MpbcnerError",
    "MpbcnerWarning",
    "RecordError",
    "ProjectRefusal",
    "say",
    "warn",
}
TAKERS |= {"bad_span", "note", "note_spans", "print", "require_torch"}
TAKERS |= {"ValueError"}  # A reader's becomes the cause in the message about a damaged file.
PROSE = re.compile(r"[A-Za-z]{2,}[,.:]? [a-z]{2,}|[一-鿿]")
FLAG = re.compile(r"(?<![\w-])--[a-z]")


def fields(wording):
    return {name for name, _ in formats(wording)}


def formats(wording):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(wording) if name is not None}


def is_code(node):
    return isinstance(node, ast.Constant) and CODE.fullmatch(str(node.value))


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def uses(tree):
    """Each code with its parameters: the keywords of the call that it is the first argument of."""
    calls = {one.args[0]: one for one in ast.walk(tree) if isinstance(one, ast.Call) and one.args}
    for node in filter(is_code, ast.walk(tree)):
        call = calls.get(node)
        if node.value.partition(":")[0] in FILES or (call and name_of(call) in TAKERS):
            yield node.value, {keyword.arg for keyword in call.keywords} if call else set()


USES = [use for tree in TREES.values() for use in uses(tree)]


def test_each_code_stands_once_and_in_its_own_file():
    codes = [(name, entry.msgctxt) for name, file in FILES.items() for entry in file]
    assert [code for name, code in codes if not code.startswith(f"{name}:")] == []
    assert [code for code, count in Counter(codes).items() if count > 1] == []


def test_each_message_is_translated_with_the_same_parameters():
    def is_translated(entry):
        has_words = re.search("[a-z]{2}", re.sub(r"\{.*?\}", "", entry.msgid))
        return re.search("[一-鿿]", entry.msgstr) if has_words else entry.msgstr

    assert [code for code, one in ENTRIES.items() if not is_translated(one)] == []
    assert [
        code for code, one in ENTRIES.items() if formats(one.msgid) != formats(one.msgstr)
    ] == []


def test_each_code_that_is_used_is_defined_with_those_parameters():
    assert [code for code, _ in USES if code not in ENTRIES] == []
    assert [use for use in USES if fields(ENTRIES[use[0]].msgid) != use[1]] == []


def test_a_wording_for_the_page_names_no_flag_and_takes_no_new_parameter():
    for code, entry in ENTRIES.items():
        if code.endswith(FOR_PAGE):
            assert fields(entry.msgid) <= fields(ENTRIES[code.removesuffix(FOR_PAGE)].msgid), code
            assert not FLAG.search(entry.msgid + entry.msgstr), code


def test_each_code_that_is_defined_is_used():
    templates = "".join(file.read_text("utf-8") for file in PACKAGE.glob("view/templates/*"))
    used = {code for code, _ in USES} | {*CODE.findall(templates)}
    assert {code.removesuffix(FOR_PAGE) for code in ENTRIES} - used == set()


def test_a_message_that_names_a_flag_is_reworded_for_the_page_or_never_reaches_it():
    assert [
        entry.msgctxt
        for name in FILES.keys() - {"cli", "help"}
        for entry in FILES[name]
        if FLAG.search(entry.msgid) and entry.comment != "command line only"
        if entry.msgctxt + FOR_PAGE not in ENTRIES
    ] == []


def bare_sentences(tree):
    """Words that go into a message, a note or the terminal without passing the catalogue."""
    for call in (one for one in ast.walk(tree) if isinstance(one, ast.Call)):
        is_note = name_of(call) in ("add", "append") and "notes." in ast.unparse(call.func)
        if name_of(call) not in TAKERS and not is_note:
            continue
        for part in ast.walk(call):
            if isinstance(part, ast.Constant) and PROSE.search(str(part.value)):
                yield part.value
        # An error's words, once made, stay in that language wherever they are shown.
        if name_of(call) != "print" and call.args:
            first = ast.unparse(call.args[0])
            if first.startswith(("f'", 'f"', "str(", "say(")):
                yield first


def test_no_bare_sentence_is_told():
    assert [(file.name, one) for file, tree in TREES.items() for one in bare_sentences(tree)] == []


@pytest.mark.parametrize(
    "source",
    [
        "raise MpbcnerError('It is empty.')",
        "warn(f'{path}: {error}')",
        "raise RecordError(str(error))",
        "warn('core:at', place=path, cause='it is empty' if empty else cause)",
        "self.notes.append('有图片')",
        "print('Saved the pipeline')",
    ],
)
def test_a_bare_sentence_is_seen(source):
    assert list(bare_sentences(ast.parse(source)))


def test_the_pages_own_phrases_are_all_there_in_both_languages():
    folder, phrase = PACKAGE / "web" / "page" / "static", r'"((?:[^"\\]|\\.)*)"'
    entry = rf'(?m)^  "?([\w.-]+)"?: \[\s*{phrase}(?:,\s*{phrase})?'
    lists = "".join(file.read_text("utf-8") for file in folder.glob("*[wW]ords.js"))
    words = {key: both for key, *both in re.findall(entry, lists)}
    for key, (chinese, english) in words.items():
        assert chinese and english and chinese != english, key
        assert {*re.findall(r"\{\d", chinese)} == {*re.findall(r"\{\d", english)}, key
    script = "".join(file.read_text("utf-8") for file in folder.glob("*.js"))
    assert {*re.findall(r'\bt\("(.+?)"', script)} - words.keys() == set()
