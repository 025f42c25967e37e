"""Time `mpbcner serve`, with clients that send one sentence each, against `mpbcner predict`."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from typing import Any

from spacy_mpbcner.cli import options
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.formats import native
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.project.as_corpus import read_texts
from spacy_mpbcner.web import DEFAULT_HOST, TOKEN_VARIABLE

from .markdown import format_markdown


@contextmanager
def serving(pipeline: str) -> Iterator[int]:
    """Give the port of the real command, in a process of its own."""
    command = [sys.executable, "-m", "spacy_mpbcner", "serve", pipeline, "--port", "0"]
    environment = os.environ | {TOKEN_VARIABLE: ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            for line in server.stderr:
                if address := re.match(r"Serving at \S+:(\d+)/", line):
                    yield int(address[1])
                    return
                sys.stderr.write(line)
            sys.exit("The service did not start.")
        finally:
            server.terminate()


def ask(port: int, texts: Sequence[str], clients: int) -> list[dict[str, Any]]:
    """Each client sends its next text when the last is answered."""

    def post(text: str) -> dict[str, Any]:
        with closing(HTTPConnection(DEFAULT_HOST, port)) as connection:
            body = json.dumps({"texts": [text]}).encode()
            connection.request("POST", "/entities", body, {"Content-Type": "application/json"})
            return json.load(connection.getresponse())["records"][0]

    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(post, texts))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("pipeline")
    add("input", type=Path, help="sentences, in any format")
    add("--sentences", type=int, default=100)
    add("--longest", type=int, default=30, help="in characters: short ones are the hard case")
    add("--clients", type=int, default=16)
    add("--passes", type=int, default=5, help="the turns that each side takes")
    parser.set_defaults(gpu_id=-1, threshold=None, rules=None, repeats=None)
    arguments = parser.parse_args(argv)
    every = read_texts(arguments.input, ReadOptions())
    texts = [*islice((one for one in every if len(one) <= arguments.longest), arguments.sentences)]
    nlp = options.open_with_rules(arguments)
    from spacy_mpbcner.workflow.predict.prediction import predict_records

    with serving(arguments.pipeline) as port:
        sides = {
            "predict": lambda some: [*map(native.to_json, predict_records(nlp, map(Record, some)))],
            "serve": lambda some: ask(port, some, arguments.clients),
        }
        speeds, records = {name: [] for name in sides}, {}
        for read in sides.values():
            read(texts[: arguments.clients])  # Neither side's start is timed.
        # A shared machine's speed drifts, so they take turns.
        for name in [*sides] * arguments.passes:
            started = time.perf_counter()
            records[name] = sides[name](texts)
            speeds[name].append(sum(map(len, texts)) / (time.perf_counter() - started))
    rows = [[name, ", ".join(f"{one:,.0f}" for one in own)] for name, own in speeds.items()]
    print(format_markdown([["", "characters a second, in each turn"], *rows]))
    share = statistics.median(one / other for other, one in zip(*speeds.values(), strict=True))
    same = sum(_spans(one) == _spans(other) for one, other in zip(*records.values(), strict=True))
    print(f"\n{arguments.clients} clients reach {share:.0%} of predict's speed, by the median.")
    print(f"{same} of {len(texts)} sentences got the same spans.")
    spans = sum(len(record["spans"]) for record in records["predict"])
    print(f"They hold {sum(map(len, texts)):,} characters and {spans:,} spans.")


def _spans(record: dict[str, Any]) -> list[tuple[int, int, str]]:
    return [(span["start"], span["end"], span["label"]) for span in record["spans"]]


if __name__ == "__main__":
    main()
