"""Archives of documents, and what stands in a folder without being a document."""

import io
import json
import os
import warnings
import zipfile
from pathlib import Path

import pytest

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.documents import limits
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.project.intake.scanning import read_documents
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.workflow.labelling.workers import open_project

from .document_files import INPUTS, paragraph, write_docx


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Nothing may stay in the temporary folder, nor appear above it."""
    (folder := tmp_path / "above" / "scratch").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    yield
    assert list(folder.parent.rglob("*")) == [folder]


def zipped(*members, encoding=None):
    """With an `encoding`, the names are as Windows writes them."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members:
            with warnings.catch_warnings(action="ignore"):
                member = (Member if encoding else zipfile.ZipInfo)(name)
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def texts(path, **options):
    records = read_corpus(path, ReadOptions(labelled=False, **options))
    return {one.extra["file"]: one.text or one.extra["unread"][0] for one in records}


@pytest.mark.parametrize("encoding", [None, "gbk", "utf-8"])
@pytest.mark.parametrize("given", ["in", "in/材料.zip"])
def test_each_member_is_a_document_with_the_way_to_it(encoding, given):
    word = write_docx(Path("a.docx"), paragraph("甲方")).read_bytes()
    members = {
        "合同/": "",
        "合同/昞海一.docx": word,  # In GBK, 昞 ends in a backslash's byte.
        "说明.txt": "乙方".encode("gbk"),
        "内层.zip": zipped(("公告.html", "<p>丙方"), encoding=encoding),
        "网页.html": '<iframe src="网页_files/a.html"></iframe>',
        "网页_files/a.html": "丁方",
        "__MACOSX/._说明.txt": "\0",
    }
    Path("in/材料.zip").write_bytes(zipped(*members.items(), encoding=encoding))
    assert texts(given) == {
        "材料.zip/合同/昞海一.docx": "甲方",
        "材料.zip/说明.txt": "乙方",
        "材料.zip/内层.zip/公告.html": "丙方",
        "材料.zip/网页.html": "丁方",
    }


def test_no_name_leads_out_of_the_scratch_folder_or_over_another_member(tmp_path):
    names = ["../a.txt", "../../a.txt", f"{tmp_path}/above/a.txt", "C:/a.txt", "nul.txt", "a?.txt"]
    names += ["长" * 99 + ".txt", "b.txt", "B.txt", "b.txt", "b.txt/c.txt"]
    Path("a.zip").write_bytes(zipped(*((name, str(index)) for index, name in enumerate(names))))
    found = {int(one.text): one.extra["file"] for one in read_corpus("a.zip")}
    assert found == {index: f"a.zip/{name}" for index, name in enumerate(names)}


def test_a_bad_member_is_named_and_the_rest_are_read():
    content = bytearray(zipped(("密.txt", "甲"), ("坏.pdf", "%PDF-1"), ("好.txt", "乙")))
    content[content.index(b"PK\1\2") + 8] |= 1  # The flag of a password.
    Path("in/a.zip").write_bytes(content)
    Path("in/b.zip").write_bytes(zipped(("乱.txt", "北京".encode() + b"\xff")))
    Path("in/c.zip").write_bytes(content[:-30])
    with pytest.raises(MpbcnerError, match=r"^in.a\.zip.坏\.pdf: it is damaged.*--skip-bad"):
        texts("in")
    with pytest.warns(MpbcnerWarning, match="files skipped: 4\n  a.zip/坏.pdf: it is damaged"):
        found = texts("in", skip_bad=True)
    assert found["a.zip/好.txt"] == "乙"
    assert found["a.zip/密.txt"].startswith("its archive has a password")
    assert found["b.zip/乱.txt"].startswith("line 1: the text is not valid")
    assert found["c.zip"].startswith("it cannot be unpacked")


def test_a_warning_names_the_member():
    Path("a.zip").write_bytes(zipped(("b.html", "<s>1</s>2")))
    with pytest.warns(MpbcnerWarning, match=r"^a\.zip.b\.html: hidden or struck"):
        assert texts("a.zip") == {"a.zip/b.html": "2"}


def test_an_archive_of_records_is_still_a_corpus_unless_it_has_documents():
    records = ("all.jsonl", json.dumps({"text": "北京", "label": [[0, 2, "LOC"]]}))
    Path("a.zip").write_bytes(zipped(records))
    assert [len(one.entities) for one in read_corpus("a.zip")] == [1]
    Path("a.zip").write_bytes(zipped(records, ("b.html", "<p>甲")))
    with pytest.warns(MpbcnerWarning, match="other kinds skipped: 1"):
        assert texts("a.zip") == {"a.zip/b.html": "甲"}


def test_limits_count_through_nested_archives(monkeypatch):
    def refusal(content):
        Path("a.zip").write_bytes(content)
        with pytest.raises(MpbcnerError) as caught:
            texts("a.zip")
        return str(caught.value)

    nested = zipped(("a.txt", "甲"))
    for _ in range(limits.ARCHIVE_DEPTH):
        nested = zipped(("a.zip", nested))
    assert "5 archives within archives" in refusal(nested)
    assert "50 folders within folders" in refusal(zipped(("a/" * 60 + "a.txt", "甲")))
    monkeypatch.setattr(limits, "DENSE_BYTES", 1_000_000)
    inner = zipped(("a.bin", bytes(400_000)))
    assert "200 unpacked bytes" in refusal(zipped(*((f"{n}.zip", inner) for n in range(3))))
    monkeypatch.setattr(limits, "MEMBERS", 1)
    assert "1 files" in refusal(zipped(("a.zip", inner)))
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1)
    assert "1 unpacked bytes" in refusal(inner)


def test_our_own_page_is_no_input_and_a_users_page_is_never_overwritten(cli):
    Path("in/公告.html").write_text("<p>甲方", "utf-8")
    for _ in range(2):
        cli("convert", "in", "-o", "in/out.html", "--overwrite")
    with pytest.warns(MpbcnerWarning, match="earlier runs skipped: 1"):
        assert texts("in") == {"公告.html": "甲方"}
    refused = cli("convert", "in", "-o", "in/公告.html", "--overwrite", status=1)
    assert "would destroy the input" in refused.err


def test_only_a_saved_pages_own_folder_is_passed_over():
    for name in "公告.htm", "公告_files/广告.html", "公告.files/a.png", "audit_files/a.html":
        os.makedirs(Path("in", name).parent, exist_ok=True)
        Path("in", name).write_text("<p>甲", "utf-8")
    assert list(texts("in")) == ["audit_files/a.html", "公告.htm"]


def test_the_labelling_page_takes_every_kind():
    names = "revised.doc", "revised.rtf", "web-export.docx", "web-page.xls"
    Path("in/a.zip").write_bytes(zipped(*((one, (INPUTS / one).read_bytes()) for one in names)))
    Path("in/b.html").write_text("<p>甲方", "utf-8")
    session = Session(Path("project"), Path("in"))
    with open_project(session):
        read_documents(session)
    read = {
        one.extra["file"]: one.text for one in read_input("project", ReadOptions(labelled=False))
    }
    assert read.pop("b.html") == "甲方"
    assert [name for name in names if "1,386.45万元" not in read[f"a.zip/{name}"]] == []


@pytest.mark.filterwarnings("ignore::spacy_mpbcner.MpbcnerWarning")
def test_damage_to_an_archive_raises_no_other_error():
    whole, refused = zipped(("目录/甲.txt", "甲方"), ("乙.html", "<p>乙方")), 0
    for at in range(len(whole)):
        Path("a.zip").write_bytes(whole[:at] + b"\xfe" + whole[at + 1 :])
        try:
            assert set(texts("a.zip").values()) <= {"甲方", "乙方"}
        except MpbcnerError:
            refused += 1
    assert refused > 50
