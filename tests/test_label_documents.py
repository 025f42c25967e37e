"""Folders and files come into a project, and each document counts once."""

import shutil
import zipfile
from dataclasses import replace

import pytest

from spacy_mpbcner.core.errors import MpbcnerError
from spacy_mpbcner.corpus.formats.texts import folder as folder_reader
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.project.intake import adding, pairing
from spacy_mpbcner.project.intake.origins import origin_of
from spacy_mpbcner.project.intake.scanning import read_again, read_documents
from spacy_mpbcner.project.intake.uploads import keep_upload, place_for
from spacy_mpbcner.project.review import showing
from spacy_mpbcner.project.review.file_list import list_files
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store import sources, types, versions
from spacy_mpbcner.project.store.database import connected, write_note
from spacy_mpbcner.workflow.labelling.workers import open_project

from .projects import NAMES, REPORT, confirm_all, registered

FIRST = {"a.txt": REPORT, "b.txt": "没有变。"}
EDITED = REPORT + "补充。"


class Project:
    def __init__(self, session, db):
        self.session, self.db = session, db

    def read(self, folder=None, files=()):
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(files[name], "utf-8")
        read_documents(replace(self.session, documents=folder))

    def upload(self, name, content, on_clash="ask"):
        file = self.session.scratch / "upload"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        keep_upload(self.session, file, place_for(self.session, name), on_clash)

    def files(self):
        return list_files(self.db, self.session.added, "", 0, "en")["files"]

    def states(self):
        return {one["name"]: one["state"] for one in self.files()}

    def answer(self, keep):
        with pytest.raises(MpbcnerError, match="would count twice: 1"):
            registered(self.db)
        with pytest.raises(MpbcnerError, match="would count twice: 1"):
            list(read_input(self.session.folder, ReadOptions(labelled=False)))
        pairing.settle(self.db, versions.open_pairs(self.db), keep)


@pytest.fixture
def empty(tmp_path):
    session = Session(tmp_path / "project")
    with open_project(session, is_new=True), connected(session.folder) as db:
        types.add_type(db, "单位")
        yield Project(session, db)


@pytest.fixture
def old(tmp_path):
    return tmp_path / "all" / "旧"


@pytest.fixture
def project(empty, old):
    empty.read(old, FIRST)
    confirm_all(empty.db)
    return empty


@pytest.mark.parametrize("way", ["moved", "parent", "copied", "another"])
def test_a_folder_under_a_new_path_counts_once(project, old, tmp_path, way):
    new = old.parent if way == "parent" else tmp_path / "新"
    (old / "a.txt").write_text(EDITED, "utf-8")
    if way in ("moved", "copied"):
        (shutil.move if way == "moved" else shutil.copytree)(old, new)
    elif way == "another":
        shutil.rmtree(old)
    project.read(new, {"c.txt": "别的。"} if way == "another" else {})
    assert registered(project.db) == NAMES
    assert len(project.files()) == 2 + (way == "another")


def test_a_copy_keeps_the_files_that_it_lacks_and_those_that_were_removed(project, old, tmp_path):
    project.read(old, {"c.txt": "只在这里。", "d.txt": "不要了。", "e.txt": "也没有变。"})
    sources.remove_files(project.db, [(origin_of(old), "d.txt")])
    (shutil.copytree(old, new := tmp_path / "新") / "c.txt").unlink()
    project.read(new, {"a.txt": EDITED})
    assert registered(project.db) == NAMES
    assert [*project.states().items()] == [
        *((f"{name}.txt", "read") for name in "abce"),
        ("d.txt", "removed"),
    ]


@pytest.mark.parametrize("keep", ["earlier", "later", "both"])
@pytest.mark.parametrize(
    "files",
    [{"a.txt": EDITED}, {"c.txt": REPORT}, {"b.txt": FIRST["b.txt"], "c.txt": EDITED}],
    ids=["its name", "its text", "renamed in a copy"],
)
def test_nothing_is_added_up_while_two_documents_may_be_one(project, old, tmp_path, files, keep):
    project.read(new := tmp_path / "新", files)
    project.answer(keep)
    for folder in (old, new):
        project.read(folder)
    assert registered(project.db) == NAMES
    assert [one["state"] for one in project.files()].count("read") == 2 + (keep == "both")


def test_the_question_outlives_an_edit_and_is_asked_once(project, tmp_path):
    for text in (EDITED, EDITED + "再补充。"):
        project.read(tmp_path / "新", {"a.txt": text})
    project.answer("both")
    project.read(tmp_path / "新", {"a.txt": EDITED})
    assert registered(project.db) == NAMES


def test_both_versions_in_an_earlier_releases_project_are_asked_about(project, tmp_path):
    project.read(tmp_path / "新", {"a.txt": EDITED})
    write_note(project.db, "versions", None)
    pairing.pair_across_origins(project.db)
    project.answer("later")
    assert registered(project.db) == NAMES


def test_a_reading_that_was_cut_short_goes_on_at_the_next_start(project, old, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(NameError):
        patch.delattr(adding, "replace_earlier")
        project.read(old, {"a.txt": EDITED})
    with pytest.raises(MpbcnerError, match="not all been read"):
        registered(project.db)
    project.read()
    assert (registered(project.db), len(project.files())) == (NAMES, 2)


def test_a_folder_that_is_out_of_reach_loses_nothing(project, old):
    shutil.rmtree(old)
    read_again((origin_of(old), "a.txt"), project.session)
    assert registered(project.db) == NAMES
    assert "旧" in showing.overview(project.db, "en")["reading"][0]


def test_only_what_has_changed_or_failed_is_read_again(empty, old, monkeypatch):
    empty.read(old, {"a.txt": "甲" * 190 + "。\n" + "乙" * 50, "坏.docx": "PK\3\4", "b.txt": "丙"})
    assert [(one["state"], len(one["reasons"])) for one in empty.files()] == [
        *[("unread", 1), ("read", 0), ("read", 0)]
    ]
    assert showing.opened(empty.db, 2)["place"] == {"zh": "第2行", "en": "line 2"}
    read, names = folder_reader._Reading._file, []
    monkeypatch.setattr(
        folder_reader._Reading,
        "_file",
        lambda self, file, name, **more: names.append(name) or read(self, file, name, **more),
    )
    empty.read(old, {"b.txt": "丁丁"})
    (old / "坏.docx").unlink()
    read_again((origin_of(old), "a.txt"), empty.session)
    assert names == ["b.txt", "坏.docx", "a.txt"]
    assert empty.states() == {"a.txt": "read", "b.txt": "read"}


def test_added_files_wait_and_are_replaced_removed_and_brought_back(empty, tmp_path):
    empty.upload("影片.mp4", "?")
    empty.read()
    assert (empty.states(), showing.overview(empty.db, "en")["reading"]) == (
        {"影片.mp4": "unread"},
        None,
    )
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("d.txt", "丁")
    empty.upload("c.zip", (tmp_path / "c.zip").read_bytes())
    for _ in range(2):
        empty.upload("合同/a.txt", REPORT)
    assert empty.states() == dict.fromkeys(["影片.mp4", "c.zip", "合同/a.txt"], "waiting")
    empty.read()
    confirm_all(empty.db)
    with pytest.raises(MpbcnerError, match="another file of this name"):
        empty.upload("合同/a.txt", EDITED)
    empty.upload("合同/a.txt", EDITED, "replace")
    empty.upload("合同/a.txt", "别的。", "keep")
    empty.read()
    assert [*empty.states()] == ["影片.mp4", "c.zip/d.txt", "合同/a (2).txt", "合同/a.txt"]
    sources.remove_files(empty.db, [file := (sources.ADDED, "合同/a.txt")])
    assert registered(empty.db) == []
    sources.restore_file(empty.db, file)
    read_again(file, empty.session)
    empty.upload("合同 - 副本/a.txt", EDITED + "又补充。")
    empty.read()
    empty.answer("later")
    assert registered(empty.db) == NAMES


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        *((one, None) for one in ("../a.txt", "/a.txt", "甲/../../a", " .. /a", "", "a//b", "..")),
        *((one, None) for one in (".lock", "a/Project.sqlite", "a/" * 50 + "b", "..\\a.txt")),
        ("C:\\甲\\a.txt", "C__甲_a.txt"),
        ("a.txt:b\0", "a.txt_b_"),
        ("con.txt", "con_.txt"),
        ("甲\u3000乙 v1.2.docx", "甲\u3000乙 v1.2.docx"),
        ("长" * 99 + ".docx", "长" * 73 + ".docx"),
    ],
)
def test_an_added_files_name_stays_in_its_folder(tmp_path, name, kept):
    session = Session(tmp_path)
    if kept:
        assert place_for(session, name) == session.added / kept
    else:
        with pytest.raises(MpbcnerError, match="cannot be added"):
            place_for(session, name)
