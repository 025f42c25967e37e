"""Through random edits, undos, changes and kills, the page, the labels and the register agree.

Set MPBCNER_SEED for another walk.
"""

import io
import json
import os
import random
import time
from pathlib import Path
from urllib.request import Request, urlopen

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from spacy_mpbcner.project.store import types
from spacy_mpbcner.project.store.database import connected

from .mortal_server import MortalServer
from .projects import SENTENCES, run_in_vain

STEPS = 200
WEIGHTS = {"mark": 20, "unmark": 3, "nudge": 4, "markAll": 3, "confirm": 14, "skip": 2, "open": 6}
WEIGHTS |= {"undo": 9, "redo": 4, "back": 4, "addType": 2, "renameType": 1, "dropType": 2}
WEIGHTS |= {"upload": 7, "removeFile": 1, "readFile": 2}
KILLS = 0.04


def changed_file(chance, files):
    """An edit of one of them, under its own name or another's."""
    sentences = files[source := chance.choice([*files])][:]
    at = chance.randrange(len(sentences))
    match chance.randrange(3):
        case 0:
            sentences[at] = sentences[at].replace("，", "𠮷，", 1)
        case 1:
            sentences.insert(at, "另有一条。" * chance.randint(1, 9))
        case 2:
            sentences.append(sentences.pop(at))
    files[name := source if chance.random() < 0.7 else f"again/{Path(source).name}"] = sentences
    return {"name": name, "text": "".join(sentences)}


def download(port, what):
    body, headers = {"what": what, "lang": "en"}, {"Content-Type": "application/json"}
    address = f"http://127.0.0.1:{port}/api/download"
    with urlopen(Request(address, json.dumps(body).encode(), headers)) as response:
        return response.read()


def in_page(seen, *, with_examples):
    names = {one["id"]: one["name"] for one in seen["types"]}
    return sorted(
        (one["document"], one["start"] + start, one["text"][start:end], names[kind])
        for one in seen["passages"]
        if with_examples or not one["is_example"]
        for start, end, kind, is_guess in map(dict.values, one["spans"])
        if not is_guess
    )


def in_labels(port):
    return sorted(
        (one["file"], one["offset"] + start, one["text"][start : span["end"]], span["label"])
        for one in map(json.loads, download(port, "labels").splitlines())
        for span in one["spans"]
        for start in [span["start"]]
    )


def in_register(port):
    book = CalamineWorkbook.from_filelike(io.BytesIO(download(port, "register")))
    head, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return sorted(
        (row["document"], row["start"], row["text"], row["label"])
        for row in (dict(zip(head, one, strict=True)) for one in rows)
        if row["source"] == "confirmed"
    )


def test_the_page_the_labels_and_the_register_agree(visit, tmp_path):
    chance = random.Random(int(os.environ.get("MPBCNER_SEED", 0)))
    files, kills, most = {"a.txt": SENTENCES[:8], "b.txt": SENTENCES[8:]}, 0, 0
    (server := MortalServer(folder := tmp_path / "project")).start()
    try:
        with connected(folder) as db:
            types.add_type(db, "单位")
        page = visit(f"http://127.0.0.1:{server.port}/")
        expect(page.locator("#documents")).to_be_visible()
        page.evaluate(Path(__file__).with_name("random_user.js").read_text("utf-8"))
        for name, own in files.items():
            page.evaluate(
                "file => user.steps.upload([], file)", {"name": name, "text": "".join(own)}
            )
        page.evaluate("user.settle(0)")
        for turn, step in enumerate(chance.choices([*WEIGHTS], [*WEIGHTS.values()], k=STEPS)):
            dice = [chance.random() for _ in range(4)]
            file = changed_file(chance, files) if step == "upload" else None
            page.evaluate("given => user.begin(...given)", [step, dice, file])
            if is_killed := chance.random() < KILLS * (1 + 4 * bool(file)):
                time.sleep(0.05 * chance.random())
                server.kill()
                server.start()
                kills += 1
            failure = page.evaluate("user.failure()")
            assert failure in (None, is_killed and "offline"), (turn, step, failure)
            seen = page.evaluate("die => user.settle(die).then(user.look)", dice[3])
            with connected(folder, durable=False) as db:
                run_in_vain(db)
            where, marks = f"step {turn}, {step}", in_page(seen, with_examples=False)
            assert seen["total"] == len(seen["passages"]), where
            assert in_page(seen, with_examples=True) == in_labels(server.port), where
            assert marks == in_register(server.port), where
            if seen["open"]:
                [own] = [one for one in seen["passages"] if one["id"] == seen["open"]]
                saved = in_page(seen | {"passages": [own]}, with_examples=True)
                assert sorted(seen["drawn"]) == sorted(f"{a}: {b}" for *_, a, b in saved), where
            most = max(most, len(marks))
    finally:
        server.kill()
    assert kills > 5 and most > 10
