import tracemalloc

import pytest

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions

from .samples import NESTED, SAMPLES, SECOND, TEXT, array, lines, regions, task

SAVED_AS = {
    "clean": lambda text: text,
    "with a byte-order mark": lambda text: "\ufeff" + text,
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with no last newline": lambda text: text.rstrip("\n"),
    "with runs of blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\t\n\n") + "\n\n",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_detected_however_it_was_saved(read, name):
    format_name, content, entities = SAMPLES[name]
    expected = [(TEXT, entities), (SECOND, [])]
    for how, change in SAVED_AS.items():
        assert read(change(content)) == expected, how
        assert not read.notes, how
    assert read(content, format=format_name) == expected
    for encoding in ("gb18030", "utf-16"):
        assert read(content.encode(encoding), encoding=encoding) == expected
        assert read(content.encode(encoding)) == expected


@pytest.mark.parametrize("name", ["bio", "weibo", "uner"])
def test_spaces_serve_as_tabs(read, name):
    content = SAMPLES[name][1]
    assert read(content.replace("\t", "  ")) == read(content)


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_space_or_a_hash_is_a_token(read, separator):
    rows = [("#", "O"), ("a", "B-X"), (" ", "I-X"), ("\u3000", "I-X"), ("#", "I-X"), (" ", "O")]
    assert read("".join(separator.join(row) + "\n" for row in rows)) == [
        ("#a \u3000# ", [(1, 5, "X")])
    ]


def test_conll_2003_is_iob1_with_spaces_between_words(read):
    content = (
        "-DOCSTART- -X- -X- O\n\nAda NNP B-NP I-PER\nLee NNP I-NP I-PER\nBo NNP I-NP B-PER\n"
        "left VBD B-VP O\nOslo NNP B-NP I-LOC\n"
    )
    assert read(content) == [
        ("Ada Lee Bo left Oslo", [(0, 7, "PER"), (8, 10, "PER"), (16, 20, "LOC")])
    ]
    assert "open with I-, M- or E-, as in IOB1: 2 (first at line 3)" in read.notes


def test_two_columns_of_tags_are_two_layers(read):
    expected = [("北大", [(0, 2, "ORG"), (0, 1, "LOC")])]
    assert read("北 B-ORG B-LOC\n大 I-ORG O\n") == expected
    assert read("北 NR B-LOC B-ORG\n大 NN O I-ORG\n") == expected
    assert read("1 北 B-ORG B-LOC O\n2 大 I-ORG O O\n") == expected


def test_an_unclosed_entity_is_counted(read):
    assert read("甲 S-A\n乙 B-A\n丙 M-A\n丁 O\n") == [("甲乙丙丁", [(0, 1, "A"), (1, 3, "A")])]
    assert "no closing tag, ended at their last token: 1" in read.notes


def test_weibo_tokens_may_be_digits_with_long_positions(read):
    assert read("10\tO\n11\tO\n110\tB-A\n\ufffd\ufffd0\tI-A\n") == [
        ("111\ufffd\ufffd", [(2, 5, "A")])
    ]


def test_latin_words_in_chinese_keep_a_space_and_a_written_text_wins(read):
    rows = "1\t用\tO\t-\t-\n2\tMate\tB-P\t-\t-\n3\t60\tI-P\t-\t-\n"
    assert read(rows) == [("用Mate 60", [(1, 8, "P")])]
    assert read("# text = 用 Mate60\n" + rows) == [("用 Mate60", [(2, 8, "P")])]


def test_neighbours_with_one_msra_tag_are_two_entities(read):
    assert read("中/ns 美/ns 1/2/o\n") == [("中美1/2", [(0, 1, "LOC"), (1, 2, "LOC")])]


def test_a_line_separator_inside_json_is_text(read):
    text = "甲\u2028\x85\ufeff乙"
    assert read(lines({"text": text, "label": [[4, 5, "A"]]})) == [(text, [(4, 5, "A")])]


def test_small_faults_are_counted(read):
    record = {
        "text": "北京",
        "label": {"A": {"北京": [[0, 1], [0, 1]], "": [[1, 0]], "南": [[0, 0]]}},
    }
    assert read("\n" + lines(record)) == [("北京", [(0, 2, "A"), (0, 1, "A")])]
    for note in ("empty spans dropped", "duplicate spans dropped", "offsets were trusted"):
        assert f"{note}: 1 (first at line 2)" in read.notes


def test_label_studio_offsets_follow_the_spans_text(read):
    text = "😀𠮷在北京\r\n广西"
    for start in (5, 3):
        value = {"start": start, "end": start + 2, "text": "北京", "labels": ["LOC", "GPE"]}
        assert read(array(task(text, [value]))) == [(text, [(3, 5, "GPE"), (3, 5, "LOC")])]
        assert ("count UTF-16 units" in read.notes) == (start == 5)
    across = {"start": 3, "end": 8, "text": "北京\\n广西", "labels": ["LOC"]}
    assert read(array(task(text, [across]))) == [(text, [(3, 9, "LOC")])]


def test_label_studio_skips_with_a_count_what_is_not_an_entity(read):
    done = task(TEXT, regions())
    done["annotations"][0]["result"] += [{"type": "relation"}, {"type": "choices"}]
    done["annotations"].insert(0, {"result": []})
    suggested = task(SECOND, [], annotations=[], predictions=done["annotations"])
    cancelled = task(SECOND, [], annotations=[{"result": [], "was_cancelled": True}])
    content = array(done, suggested, cancelled)
    assert read(content) == [(TEXT, NESTED)]
    for note in (
        "relations skipped: 1",
        "choices results skipped: 1",
        "annotation skipped: 2",
        "newest: 1",
    ):
        assert note in read.notes
    assert len(read(content, labelled=False)) == 3


def test_prodigy_skips_what_was_not_accepted(read):
    span = {"start": 0, "end": 2, "label": "LOC"}
    content = lines(*({"text": TEXT, "spans": [span], "answer": a} for a in ("reject", "accept")))
    assert read(content) == [(TEXT, [(0, 2, "LOC")])]
    assert "records skipped: 1" in read.notes


def test_a_discontinuous_entity_is_counted(read):
    assert read(array({"sentence": [*"甲乙丙"], "ner": [{"index": [0, 2], "type": "A"}]})) == [
        ("甲乙丙", [])
    ]
    assert "discontinuous entities skipped: 1" in read.notes


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", [".", "a.ann", "a.txt"])
def test_brat(read, tmp_path, name, newline):
    text = f"标题{newline}北京{newline}银行"
    (tmp_path / "a.txt").write_bytes(text.encode())
    (tmp_path / "a.ann").write_text(
        "T1\tLOC 3 5\t北京 \nT2\tORG 3 5;6 8\t北京 银行\nT3\tX 0 1;7 8\t标 行\n"
        "R1\tIn Arg1:T1 Arg2:T2\n",
        encoding="utf-8-sig",
    )
    (tmp_path / "b.txt").write_text("还没有标注", encoding="utf-8")
    start = text.index("北")
    assert read(None, name) == [(text, [(start, len(text), "ORG"), (start, start + 2, "LOC")])]
    assert (
        "relations skipped: 1" in read.notes and "discontinuous entities skipped: 1" in read.notes
    )
    assert ("no .ann file skipped: 1" in read.notes) == (name == ".")


def test_a_shifted_brat_span_gives_its_line(read, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    with pytest.raises(MpbcnerError, match=r"a.ann, line 1: the span 2:4 says '北京'"):
        read("T1\tLOC 2 4\t北京\nT2\tLOC 5 7\t广西\n", "a.ann")


def test_brackets_that_are_text_stay_text(read):
    content = "审[2019]3号 C:\\dir \\[[北京](LOC)(首都)\\](甲)【广西】(LOC)\n"
    assert read(content) == [
        ("审[2019]3号 C:\\dir [北京(首都)](甲)【广西】(LOC)", [(18, 20, "LOC")])
    ]
    assert "no label, kept as text: 1" in read.notes and "(label), kept as text: 1" in read.notes


def test_plain_lines_are_untouched(read):
    texts = [" 第一行 ", "", "见[附件](一)", "a\u2028b", "维生素 O"]
    assert read("\r\n".join(texts), labelled=False) == [(text, []) for text in texts]


@pytest.mark.parametrize("text", ["采购了 S-400 系统", "患者 服用 维生素 B-12 三天"])
def test_prose_with_a_word_like_a_tag_is_text(read, text):
    assert read(text, labelled=False) == [(text, [])]
    assert read(f"text\n{text}\n{text}\n", "a.csv") == [(text, [])] * 2


def test_marks_are_never_stripped_from_text_to_predict_on_unasked(read):
    with pytest.raises(MpbcnerError, match="--format inline or --format text"):
        read("依据[办法]（试行）处罚", labelled=False)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (lines({"text": "甲", "label": [], "entities": [{"start": 0}]}), "'entities' was not read"),
        (
            lines(
                {
                    "tokens": [*"甲乙"],
                    "entity_mentions": [{"start": 0, "end": 1, "entity_type": "A", "text": "甲乙"}],
                }
            ),
            "differs from their tokens",
        ),
        ("[白宫](LOC)(ORG)", "kept as text: 1"),
        (
            array(
                {
                    "data": {"text": "甲", "title": "甲"},
                    "annotations": [{"result": [{"type": "labels", "to_name": "title"}]}],
                }
            ),
            "regions on 'title' skipped",
        ),
    ],
)
def test_what_may_be_a_lost_annotation_is_counted(read, content, note):
    read(content)
    assert note in read.notes


def test_a_file_that_fits_no_labelled_format_says_so(read):
    assert read("北:LOC\n") == [("北:LOC", [])]
    assert "no labelled format fits: 1" in read.notes


def test_half_of_a_word_file_is_named(read):
    with pytest.raises(MpbcnerError, match="corpus: it is damaged or incomplete"):
        read(b"PK\3\4\xff")


def test_a_folder_gives_a_record_for_each_document(read, tmp_path):
    (tmp_path / "sub").mkdir()
    for name, content in {
        "b.TXT": "乙\r\n丙",
        "sub/c.txt": "",
        "a.txt": "\ufeff甲",
        "d.ppt": "",
    }.items():
        (tmp_path / name).write_bytes(content.encode())
    assert read(None, ".", labelled=False) == [("甲", []), ("乙\r\n丙", []), ("", [])]
    assert [record.extra["file"] for record in read.records] == ["a.txt", "b.TXT", "sub/c.txt"]
    assert "other kinds skipped: 1 (first at d.ppt)" in read.notes


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_named_column_of_a_table(read, delimiter):
    content = '\ufeff审计台账\r\n编号| 正文\r\n007|"甲,乙;\n""丙"""\r\n \r\n8|\r\n|\r\n'.replace(
        "|", delimiter
    )
    assert read(content, "a.csv", column="正文") == [('甲,乙;\n"丙"', []), ("", [])]
    assert [record.extra for record in read.records] == [{"编号": "007"}, {"编号": "8"}]
    assert "nothing in any cell skipped: 1" in read.notes
    assert read("ID,Text\n1,甲\n", "b.csv") == [("甲", [])]
    with pytest.raises(MpbcnerError, match=r"--column with one of: 编号, +正文"):
        read(content, "a.csv")


def span(start, end, label="A"):
    return lines({"text": "北京", "spans": [{"start": start, "end": end, "label": label}]})


BROKEN = {
    "outside": (span(0, 1) + span(0, 3), "line 2: the span 0:3 .* lies outside the text"),
    "backwards": (span(2, 1), "ends before it starts"),
    "not a number": (span("0", 1), "'start' must be a whole number"),
    "no label": (span(0, 1, " "), "empty label"),
    "cut json": (span(0, 1) + '{"text": "北', "line 2: the JSON is broken"),
    "code fence": ("```json\n" + span(0, 1), "line 1: the JSON is broken"),
    "in an array": ('[\n{"text": "a"},\n{"text": 5}\n]', r"line 3 \(record 2\): 'text' must be"),
    "repeated key": ('{"text": "a", "text": "b"}', "stands twice"),
    "half an emoji": ('{"text": "\\ud83d"}', "surrogate"),
    "two formats": (span(0, 1)[:-2] + ', "label": [[0, 1, "A"]]}', "jsonl or --format doccano"),
    "cmeee shifted": (
        lines(
            {
                "text": TEXT,
                "entities": [{"start_idx": 1, "end_idx": 2, "type": "A", "entity": "北京"}],
            }
        ),
        "says '北京'",
    ),
    "label studio shifted": (array(task("一" * 3 + TEXT, regions())), "says '北京银行'"),
    "doccano past the end": (lines({"text": "😀甲", "label": [[2, 4, "A"]]}), "--doccano-offsets"),
    "token outside": (
        lines({"tokens": ["a"], "entities": [{"start": 0, "end": 2, "type": "A"}]}),
        "1 tokens",
    ),
    "bad tag": ("甲 O\n乙 O\n丙 X-LOC\n", "line 3: expected 2 columns"),
    "missing tag": ("甲 O\n乙 O\n丙\n", "line 3: expected 2 columns"),
    "msra tag": ("甲/o\n乙/o 丙/nx\n", "line 2: '丙/nx'"),
    "chip": ("甲乙|||0 1 A|||\n甲乙|||0 A|||\n", "line 2: '0 A' must be"),
    "ontonotes": (SAMPLES["ontonotes"][1].replace("   *)", "   *"), r"\(ORG is never closed"),
    "open bracket": ("[甲](A)\n[[乙](A)丙(B)\n", r"line 2: the \[ at column 1 has no"),
    "close bracket": ("[甲](A)乙](B)\n", r"the \] at column 8 has no"),
    "open label": ("[甲](A)\n[乙](A\n", "line 2: the label at column 4 is not closed"),
    "markdown": ("见[官网](https://example.org)\n", "--format inline or --format text"),
    "late brackets": ("甲\n" * 300 + "[乙](A)\n", "line 301: .*--format inline"),
    "few tags": ("甲\n乙\n丙/ns\n", "--format msra or --format text"),
    "long text": (lines({"text": "甲" * 1_000_001}), "limit of 1,000,000"),
    "deep json": ('{"text": "a", "x": ' + "[" * 100_000, "over 100 levels"),
    "deep entities": ("[" * 65 + "甲" + "".join(f"](A{n})" for n in range(65)), "over 64 spans"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_record_gives_its_file_line_and_cause(read, name):
    content, message = BROKEN[name]
    with pytest.raises(MpbcnerError, match=f"corpus, .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,a\n甲,乙,丙\n", "line 2: the row has 3 cells"),
        ('text\n"甲\n乙\n', "Check the quotes"),
    ],
)
def test_a_broken_table_gives_its_cause(read, content, message):
    with pytest.raises(MpbcnerError, match=message):
        read(content, "a.csv")


@pytest.mark.parametrize("name", ["bio", "msra", "chip", "inline", "jsonl", "ontonotes"])
def test_line_formats_stream(tmp_path, name):
    def peak(copies):
        path = tmp_path / "corpus"
        path.write_text((SAMPLES[name][1] + "\n") * copies, encoding="utf-8")
        tracemalloc.start()
        count = sum(1 for _ in read_corpus(path, ReadOptions(encoding="utf-8")))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert count == 2 * copies
        return most

    assert peak(2000) < 1.5 * peak(200)
