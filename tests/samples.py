"""The same sentences in every format, as their tools and corpora write them."""

import json

TEXT, SECOND = "北京银行在广西设立分行", "没有实体"
FLAT = [(0, 4, "ORG"), (5, 7, "LOC")]
NESTED = [(0, 4, "ORG"), (0, 2, "LOC"), (5, 7, "LOC")]
WORDS = ["北京", "银行", "在", "广西", "设立", "分行"]
BY_WORD = [(0, 2, "ORG"), (0, 1, "LOC"), (3, 4, "LOC")]


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def array(*values):
    return json.dumps(values, ensure_ascii=False, indent=2) + "\n"


def tagged(tags, separator=" "):
    first = [f"{token}{separator}{tag}\n" for token, tag in zip(TEXT, tags.split(), strict=True)]
    return "".join([*first, "\n", *(f"{token}{separator}O\n" for token in SECOND)])


def spans(start, end, label, text=None, *, entities=NESTED, inclusive=False):
    """The entities as objects with these keys."""
    return [
        {start: first, end: after - inclusive, label: name}
        | ({text: TEXT[first:after]} if text else {})
        for first, after, name in entities
    ]


def both(text_key, key, values, *, by_word=False, **others):
    first, second = (WORDS, ["没有", "实体"]) if by_word else (TEXT, SECOND)
    return {text_key: first, key: values, **others}, {text_key: second, key: [], **others}


def regions(text=TEXT, entities=NESTED):
    return [
        {"start": start, "end": end, "text": text[start:end], "labels": [label]}
        for start, end, label in entities
    ]


def uie_results(entities):
    return [{"text": TEXT[start:end], "start": start, "end": end} for start, end, _ in entities]


def task(text, values, **others):
    result = [{"type": "labels", "from_name": "label", "value": value} for value in values]
    return {"id": 1, "data": {"text": text}, "annotations": [{"result": result}], **others}


def ontonotes(words, marks):
    return "".join(
        f"nw/a/00/a_0001   0   {n}   {word}   NN   *   -   -   -   -   {mark}   *   -\n"
        for n, (word, mark) in enumerate(zip(words, marks.split(), strict=True))
    )


CMEEE_KEYS = ("start_idx", "end_idx", "type", "entity")
BIO = "B-ORG I-ORG I-ORG I-ORG O B-LOC I-LOC O O O O"
TRIPLES = [list(entity) for entity in NESTED]

# Each name gives the --format, the content and the first sentence's entities.
SAMPLES = {
    "bio": ("columns", tagged("B-ORG I-ORG I-ORG I-ORG O B-LOC I-LOC O O O O", "\t"), FLAT),
    "bioes": ("columns", tagged("B-ORG I-ORG I-ORG E-ORG O B-LOC E-LOC O O O O"), FLAT),
    "bmes": ("columns", tagged("B-ORG M-ORG M-ORG E-ORG O B-LOC E-LOC O O O O"), FLAT),
    "suffixes": ("columns", tagged("ORG-B ORG-I ORG-I ORG-I O LOC-B LOC-I O O O O"), FLAT),
    "bio as csv": ("columns", "字,标签\n" + tagged(BIO, ",").replace("\n\n", "\n,\n"), FLAT),
    "tagged lines": ("tagged-lines", f"{' '.join(TEXT)}\t{BIO}\n{SECOND}\tO O O O\n", FLAT),
    "peoples daily": (
        "peoples-daily",
        "[北京/ns  银行/n]nt  在/p  广西/ns  设立/v  分行/n\n没有/v  实体/n\n",
        NESTED,
    ),
    "yedda": ("yedda", f"[@[@北京#LOC*]银行#ORG*]在[@广西#LOC*]设立分行\n{SECOND}\n", NESTED),
    "uie": (
        "uie",
        lines(
            {"content": TEXT, "result_list": uie_results(NESTED[:1]), "prompt": "ORG"},
            {"content": SECOND, "result_list": [], "prompt": "ORG"},
            {"content": TEXT, "result_list": uie_results(NESTED[1:]), "prompt": "LOC"},
        ),
        NESTED,
    ),
    "weibo": (
        "weibo",
        "北0\tB-ORG\n京1\tI-ORG\n银2\tI-ORG\n行3\tI-ORG\n在0\tO\n广0\tB-LOC\n西1\tI-LOC\n"
        "设0\tO\n立1\tO\n分0\tO\n行1\tO\n\n没0\tO\n有1\tO\n实0\tO\n体1\tO\n",
        FLAT,
    ),
    "uner": (
        "columns",
        f"# sent_id = 1\n# text = {TEXT}\n1\t北京\tB-ORG\t-\t-\n2\t银行\tI-ORG\t-\t-\n"
        "3\t在\tO\t-\t-\n4\t广西\tB-LOC\tB-GPE\ta\n5\t设立\tO\t-\t-\n6\t分行\tO\t-\t-\n\n"
        "# sent_id = 2\n1\t没有\tO\t-\t-\n2\t实体\tO\t-\t-\n",
        FLAT,
    ),
    "ontonotes": (
        "ontonotes",
        "#begin document (nw/a/00/a_0001); part 000\n"
        + ontonotes(WORDS, "(ORG(LOC*) *) * (LOC) * *")
        + "\n"
        + ontonotes(["没有", "实体"], "* *")
        + "\n#end document\n",
        NESTED,
    ),
    "msra": ("msra", "北京银行/nt 在/o 广西/ns 设立分行/o \n没有实体/o \n", FLAT),
    "chip": ("chip", f"{TEXT}|||0    3    ORG|||0  1  LOC|||5  6  LOC|||\n{SECOND}|||\n", NESTED),
    "inline": ("inline", f"[[北京](LOC)银行](ORG)在[广西]（LOC）设立分行\n{SECOND}\n", NESTED),
    "jsonl": ("jsonl", lines(*both("text", "spans", spans("start", "end", "label"))), NESTED),
    "cluener": (
        "cluener",
        lines(
            {"text": TEXT, "label": {"ORG": {"北京银行": [[0, 3]]}, "LOC": {"广西": [[5, 6]]}}},
            {"text": SECOND, "label": {}},
        ),
        FLAT,
    ),
    "cmeee inclusive": (
        "cmeee",
        array(*both("text", "entities", spans(*CMEEE_KEYS, inclusive=True))),
        NESTED,
    ),
    "cmeee exclusive": ("cmeee", array(*both("text", "entities", spans(*CMEEE_KEYS))), NESTED),
    "w2ner": (
        "w2ner",
        array(
            *both(
                "sentence",
                "ner",
                [{"index": [*range(a, b)], "type": label} for a, b, label in BY_WORD],
                by_word=True,
            )
        ),
        NESTED,
    ),
    "spert": (
        "spert",
        array(
            *both(
                "tokens", "entities", spans("start", "end", "type", entities=BY_WORD), by_word=True
            )
        ),
        NESTED,
    ),
    "oneie": (
        "oneie",
        lines(
            *both(
                "tokens",
                "entity_mentions",
                spans("start", "end", "entity_type", entities=BY_WORD),
                by_word=True,
            )
        ),
        NESTED,
    ),
    "ace": (
        "ace",
        array(
            *both(
                "sentence", "golden-entity-mentions", spans("start", "end", "entity-type", "text")
            )
        ),
        NESTED,
    ),
    "doccano label": (
        "doccano",
        lines(*both("text", "label", TRIPLES, Comments=[], is_confirmed=True)),
        NESTED,
    ),
    "doccano labels": ("doccano", lines(*both("data", "labels", TRIPLES)), NESTED),
    "doccano entities": (
        "doccano",
        lines(
            *both("text", "entities", spans("start_offset", "end_offset", "label"), relations=[])
        ),
        NESTED,
    ),
    "prodigy": (
        "prodigy",
        lines(*both("text", "spans", spans("start", "end", "label"), answer="accept", tokens=[])),
        NESTED,
    ),
    "label studio": ("label-studio", array(task(TEXT, regions()), task(SECOND, [])), NESTED),
    "label studio min": (
        "label-studio",
        array(*both("text", "ner", regions(), annotation_id=1)),
        NESTED,
    ),
}
