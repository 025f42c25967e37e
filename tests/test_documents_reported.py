"""The kinds of file that users of other readers have reported, with what each must give."""

import json

import pytest

from .document_files import INPUTS, read

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.filterwarnings("ignore::spacy_mpbcner.MpbcnerWarning")
@pytest.mark.parametrize("name", [name for name in EXPECTED if "must_contain" in EXPECTED[name]])
def test_the_text_of_a_reported_kind(name):
    text = read(INPUTS / name).text
    assert [one for one in EXPECTED[name]["must_contain"] if one not in text] == []
    assert [one for one in EXPECTED[name].get("must_not_contain", ()) if one in text] == []
