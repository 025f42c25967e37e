"""The catalogue of messages agrees with the code, and is whole in both languages."""

import ast
import re
from collections import Counter
from string import Formatter

import polib

from spacy_mpbcner.core.messages import CATALOGUE, FOR_PAGE

PACKAGE = CATALOGUE.parents[1]
FILES = {file.stem: polib.pofile(str(file), encoding="utf-8") for file in CATALOGUE.glob("*.po")}
ENTRIES = {entry.msgctxt: entry for file in FILES.values() for entry in file}
CODE = re.compile(r"[a-z_]+:[a-z][a-z0-9_]*")
TREES = {file: ast.parse(file.read_text("utf-8")) for file in PACKAGE.rglob("*.py")}
TAKERS = {"Message", "MpbcnerError", "MpbcnerWarning", "RecordError", "Refusal", "say", "warn"}


def fields(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name is not None}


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
    assert [code for code, one in ENTRIES.items() if fields(one.msgid) != fields(one.msgstr)] == []


def test_each_code_that_is_used_is_defined_with_those_parameters():
    assert [code for code, _ in USES if code not in ENTRIES] == []
    assert [use for use in USES if fields(ENTRIES[use[0]].msgid) != use[1]] == []


def test_a_wording_for_the_page_names_no_flag_and_takes_no_new_parameter():
    for code, entry in ENTRIES.items():
        if code.endswith(FOR_PAGE):
            assert fields(entry.msgid) <= fields(ENTRIES[code.removesuffix(FOR_PAGE)].msgid), code
            assert not re.search("--[a-z]", entry.msgid + entry.msgstr), code
