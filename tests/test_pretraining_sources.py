"""The originals here are invented lines in the sources' layouts."""

import hashlib
import io
import json
import zipfile

import openpyxl
import pytest

from pretraining.sources import build_records, building, labelled, overlap
from pretraining.sources.cutting import MOST_CHARACTERS, cut
from pretraining.sources.fetching import Pin, read_pins
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.errors import MpbcnerError

from .helpers import read_jsonl

BOOKS = "读 O\n雾 B-book\n港 I-book\n\n听 O\n晚 B-music\n潮 I-music\n"


@pytest.fixture(autouse=True)
def labels(tmp_path_factory, monkeypatch):
    """A folder in place of the project's, whose offsets lead into the real originals."""
    monkeypatch.setattr(labelled, "FOLDER", folder := tmp_path_factory.mktemp("labelled"))
    for source in labelled.READERS:
        (folder / f"{source}.jsonl").touch()
    return folder


def pin(folder, source, file, content):
    content = content.encode() if isinstance(content, str) else content
    (path := folder / file).write_bytes(content)
    return Pin(source, file, hashlib.md5(content).hexdigest(), path.as_uri())


def build(folder, *pins):
    build_records(folder / "originals", folder / "records", pins)
    return {
        file.stem: {
            row["text"]: [(row["text"][s["start"] : s["end"]], s["label"]) for s in row["spans"]]
            for row in read_jsonl(file)
        }
        for file in (folder / "records").glob("*.jsonl")
    }


def massive():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "utt", "annot_utt"])
    book.active.append(["0", "", "把 [house_place : 阁楼] 的 led lamp 调成 [color_type : 青色]"])
    book.save(stream)
    return stream.getvalue()


def crosswoz():
    acts = [
        ["Inform", "酒店", "名称", "雾港客栈"],
        ["Inform", "酒店", "周边景点", "雾港"],
        ["Inform", "酒店", "酒店设施-温泉", "是"],
    ]
    messages = [
        {"content": "雾港客栈是有温泉的，挨着雾港。", "dialog_act": acts},
        {"content": "多谢你啦。", "dialog_act": []},
    ]
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("val.json", json.dumps({"1": {"messages": messages}}))
    return stream.getvalue()


def kdconv():
    facts = [
        {"name": "晚潮（剧情片）", "attrname": "主演", "attrvalue": "岑远、邬青"},
        {"name": "茅星", "attrname": "职业", "attrvalue": "导演"},
    ]
    return json.dumps([{"messages": [{"message": "茅星导演的晚潮里有邬青。", "attrs": facts}]}])


def fewfc():
    roles = {"sub-per": [0, 2], "trigger": [2, 4], "obj-org": [4, 8]}
    mentions = [{"role": role, "span": span} for role, span in roles.items()]
    row = {"content": "岑远起诉雾港船厂，岑远胜诉。", "events": []}
    rows = row, row | {"events": [{"type": "起诉", "mentions": mentions}]}
    return "\n".join(map(json.dumps, rows))


def cmrc(tower="灯塔"):
    answers = {f"{tower}在哪里？": 3, "错位的答案？": 0, "": 3}
    qas = [
        {"question": question, "answers": [{"text": "雾港", "answer_start": start}]}
        for question, start in answers.items()
    ]
    return json.dumps({"data": [{"paragraphs": [{"context": f"{tower}在雾港。", "qas": qas}]}]})


def test_every_source_is_converted(tmp_path, labels):
    for source, at in {"drcd": [0, 0, 5], "finre": [1, 3, 9], "statutes": [1, 4, 11]}.items():
        row = {"at": at, "marks": [[0, 2, "设施", "航标"]], "absent": ["船名"]}
        (labels / f"{source}.jsonl").write_text(json.dumps(row))
    originals = [
        ("uner_gsdsimp", "a.iob2", "# text = 去雾港\n1\t去\tO\t-\t-\n2\t雾港\tB-LOC\t-\t-\n"),
        ("multiconer2023", "a.conll", "# id 1\n喝 _ _ O\n姜 _ _ B-Drink\n茶 _ _ I-Drink\n"),
        ("video_music_book", "a.txt", BOOKS),
        ("massive_cn", "a.xlsx", massive()),
        ("crosswoz", "val.json.zip", crosswoz()),
        ("kdconv", "film-dev.json", kdconv()),
        ("fewfc", "events.json", fewfc()),
        ("cmrc2018", "questions.json", cmrc()),
        ("drcd", "traditional.json", cmrc("燈樁")),
        ("finre", "pairs.txt", "\n甲\t\t浮标已售出。"),
        ("statutes", "statutes.txt", "总则\n第二条 灯船不得拖带。"),
    ]
    assert {source for source, *_ in originals} == {one.source for one in read_pins()}
    suit = "岑远起诉雾港船厂，岑远胜诉。"
    assert build(tmp_path, *(pin(tmp_path, *one) for one in originals)) == {
        "drcd_qa": {"灯桩在雾港。": [("雾港", "灯桩在哪里？")]},
        "labelled": {
            text: [(text[:2], "航标"), (text[:2], "设施")]
            for text in ("灯桩在雾港", "浮标已售出。", "灯船不得拖带。")
        },
        "uner_gsdsimp": {"去雾港": [("雾港", "地名")]},
        "multiconer2023": {"喝姜茶": [("姜茶", "饮品")]},
        "video_music_book": {"读雾港": [("雾港", "书名")], "听晚潮": [("晚潮", "歌曲名")]},
        "massive_cn": {"把阁楼的led lamp调成青色": [("阁楼", "房间"), ("青色", "颜色")]},
        "crosswoz": {
            "雾港客栈是有温泉的，挨着雾港。": [
                ("雾港客栈", "酒店名"),
                ("温泉", "酒店设施"),
                ("雾港", "景点名"),
            ]
        },
        "kdconv": {
            "茅星导演的晚潮里有邬青。": [
                ("茅星", "人名"),
                ("导演", "职业"),
                ("晚潮", "影视作品"),
                ("邬青", "人名"),
            ]
        },
        "fewfc": {suit: [("岑远", "人名"), ("雾港船厂", "机构名"), ("岑远", "人名")]},
        "fewfc_roles": {suit: [("岑远", "原告"), ("雾港船厂", "被告")]},
        "cmrc2018_qa": {"灯塔在雾港。": [("雾港", "灯塔在哪里？")]},
    }


def test_a_build_resumes_without_what_it_has_done(tmp_path):
    books = pin(tmp_path, "video_music_book", "a.txt", BOOKS)
    first = build(tmp_path, books)
    (tmp_path / "a.txt").unlink()
    (tmp_path / "records/video_music_book.jsonl").unlink()
    assert build(tmp_path, books) == first
    (tmp_path / "originals/video_music_book/a.txt").unlink()
    assert build(tmp_path, books) == first


def test_a_missing_or_changed_original_is_refused(tmp_path):
    books = pin(tmp_path, "video_music_book", "a.txt", BOOKS)
    kept = tmp_path / "originals/video_music_book/a.txt"
    with pytest.raises(MpbcnerError, match=r"Cannot download .* Put the file at"):
        build(tmp_path, books._replace(url=(tmp_path / "gone.txt").as_uri()))
    with pytest.raises(MpbcnerError, match="Expected the MD5 0, but"):
        build(tmp_path, books._replace(md5="0"))
    assert not kept.exists()
    kept.parent.mkdir(parents=True)
    kept.write_text(BOOKS[:-9], encoding="utf-8")
    with pytest.raises(MpbcnerError, match="Delete it"):
        build(tmp_path, books)
    assert not (tmp_path / "records").exists()


def test_a_source_with_no_address_is_left_out_until_it_is_there(tmp_path, labels, capsys):
    row = {"at": [0, 0, 2], "marks": [[0, 2, "设施"]], "absent": []}
    (labels / "statutes.jsonl").write_text(json.dumps(row))
    (folder := tmp_path / "originals/statutes").mkdir(parents=True)
    statutes = pin(tmp_path, "statutes", "a.txt", "灯船")._replace(url="")
    assert not build(tmp_path, statutes)
    assert "Going on without" in capsys.readouterr().out
    (tmp_path / "a.txt").rename(folder / "a.txt")
    assert build(tmp_path, statutes) == {"labelled": {"灯船": [("灯船", "设施")]}}


def test_a_long_text_is_cut_after_a_sentence_and_outside_its_entities():
    first, second = "潮" * (MOST_CHARACTERS - 20) + "。", "他读了《来！雾港》，" + "浪" * 30
    title = Entity(4, 8, "书名")
    whole = Record(first + second, [Entity(len(first) + 4, len(first) + 8, "书名")])
    assert list(cut(whole)) == [Record(first), Record(second, [title])]


def test_an_overlap_is_listed_and_then_left_out(tmp_path, monkeypatch, capsys):
    shared = "雾港船厂在2031年把三条旧渡轮改成了水上的图书馆"
    assert len(shared) == 25
    (tmp_path / "msra").mkdir()
    (tmp_path / "msra/train.txt").write_text(f"{shared[1:]}。/o 雾港/ns\n", encoding="utf-8")
    wide = shared.replace("2031", "２０３１")
    (tmp_path / "msra/test_label.txt").write_text(f"{wide}/o 岑远/nr\n", encoding="utf-8")
    (dropped := tmp_path / "dropped.txt").touch()
    for module in building, overlap:
        monkeypatch.setattr(module, "DROPPED", dropped)
    texts = f"{shared[1:]}。", shared
    columns = "".join("".join(f"{one} O\n" for one in text) + "\n" for text in texts)
    books = pin(tmp_path, "video_music_book", "a.txt", columns + BOOKS)
    before = set(build(tmp_path, books)["video_music_book"])
    passages = f"passages = ['[[雾港](地名)船厂](机构){shared[4:]}']"
    (tmp_path / "own.toml").write_text(passages, encoding="utf-8")
    command = ["--only", "msra", "--corpora", str(tmp_path), str(tmp_path / "records")]

    assert overlap.main([*command, str(tmp_path), "--drop"]) == 1
    listed = capsys.readouterr().out
    assert f"video_music_book.jsonl, text 2: msra (test) has {shared}" in listed
    assert "own.toml, text 1" in listed
    assert "2 of 5 texts" in listed

    (tmp_path / "records/video_music_book.jsonl").unlink()
    assert set(build(tmp_path, books)["video_music_book"]) == before - {shared}
    assert overlap.main(command) == 0
    assert overlap.main([*command, "--pools"]) == 1
