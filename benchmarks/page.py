"""How fast the labelling page's server answers, while it retrains and in a large project.

    python -m benchmarks.page [--seconds 60] [ARGUMENTS FOR mpbcner label]

Passages are made of the bundled corpus's sentences. Times are a client's on loopback, without the
browser's drawing.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.project.intake.adding import add_documents, import_labels
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store.database import connected
from spacy_mpbcner.workflow.labelling.workers import open_project

CORPUS = Path(__file__).parents[1] / "assets" / "audit" / "train.jsonl"
SIZES = (10, 10_000)
_EXAMPLES = 40
_OPENINGS = 5
_PAUSE = 0.05


class Client:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)
        self.times: dict[str, list[float]] = defaultdict(list)

    def call(self, action: str, method: str, path: str, body: object = None) -> Any:
        begun, headers = time.perf_counter(), {"Content-Type": "application/json"}
        self.connection.request(method, f"/api/{path}", body and json.dumps(body), headers)
        response = self.connection.getresponse()
        answer = json.loads(response.read())
        self.times[action].append(1000 * (time.perf_counter() - begun))
        if response.status != 200:
            raise RuntimeError(answer)
        return answer


def make_project(folder: Path, size: int) -> None:
    sentences, chance = list(read_corpus(CORPUS)), random.Random(0)
    texts = ("".join(one.text for one in chance.sample(sentences, 4))[:200] for _ in range(size))
    with open_project(Session(folder, CORPUS)), connected(folder) as db:
        add_documents(db, map(Record, texts), "benchmark")
        import_labels(db, sentences[:_EXAMPLES])


@contextmanager
def served(folder: Path, arguments: list[str]) -> Iterator[Client]:
    command = [sys.executable, "-m", "spacy_mpbcner", "label", "--project", str(folder)]
    command += ["--port", "0", "--no-browser", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            client = Client(int(re.findall(r":(\d+)/", process.stderr.readline())[0]))
            with closing(client.connection):
                yield client
        finally:
            process.terminate()


def time_opening(folder: Path, arguments: list[str]) -> float:
    """From the command to its first passage."""
    begun = time.perf_counter()
    with served(folder, arguments) as client:
        client.call("", "GET", "overview")
        client.call("", "POST", "open", {"id": None})
        return time.perf_counter() - begun


def time_actions(client: Client, seconds: float) -> None:
    """Only the rounds that begin while a model trains count."""
    trained = 0.0
    while trained < seconds:
        time.sleep(_PAUSE)
        begun, overview = time.perf_counter(), client.call("poll", "GET", "overview")
        if overview["model"].get("problem") or not overview["running"]["learner"]:
            raise RuntimeError(overview["model"])
        if overview["model"].get("activity") not in ("training", "scoring"):
            client.times["poll"].pop()
            if overview["score"]:
                return
            continue
        passage = client.call("open the next passage", "POST", "open", {"id": None})
        ids, version = [one["id"] for one in overview["types"]], passage["version"]
        spans = [{"start": 0, "end": 2, "type": ids[0]}]
        # The undo keeps the examples as they are.
        for action, state in [("mark", "new"), ("confirm", "confirmed"), ("undo", "new")]:
            body = {"version": version, "state": state, "checked": ids}
            body["spans"] = [] if action == "undo" else spans
            version = client.call(action, "PUT", f"passages/{passage['id']}", body)["version"]
        client.call("search all passages", "GET", "passages?shelf=all&words=2023")
        trained += time.perf_counter() - begun + _PAUSE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seconds", type=float, default=60, help="of training to measure in")
    own, arguments = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, str(size)) for size in SIZES}
        for size, folder in folders.items():
            make_project(folder, size)
        turns = [
            [time_opening(one, arguments) for one in folders.values()] for _ in range(_OPENINGS)
        ]
        for size, times in zip(SIZES, zip(*turns, strict=True), strict=True):
            print(f"{size:,} passages open in {statistics.median(times):.2f} s")
        with served(folders[SIZES[-1]], arguments) as client:
            time_actions(client, own.seconds)
    print("\n| action | times | median, ms | slowest, ms |\n| --- | --- | --- | --- |")
    for action, times in client.times.items():
        print(f"| {action} | {len(times)} | {statistics.median(times):.0f} | {max(times):.0f} |")


if __name__ == "__main__":
    main()
