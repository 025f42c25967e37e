"""List the training texts that share 25 characters in a row with a benchmark's test set.

Spaces and the width of characters do not count. The exit status is 1 if there are any.
"""

import argparse
import json
import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.corpora import CORPORA, load_corpus

from .building import DROPPED, text_hash

_RUN = 25
# The other corpora are licensed, or repeat the texts of one of these.
_PUBLIC = [name for name in CORPORA if name not in ("ontonotes", "ga", "weibo8")]
_MARKS = re.compile(r"\[|\]\([^()\[\]]+\)")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="+", help="of records (.jsonl) or of passages (.toml)")
    add("--corpora", type=Path, required=True, help="the benchmarks' folder")
    add("--only", nargs="+", choices=CORPORA, default=_PUBLIC, help="default: the public ones")
    add("--pools", action="store_true", help="check the pools and development sets too")
    add("--drop", action="store_true", help="leave the records out of later builds")
    arguments = parser.parse_args(argv)
    files = []
    for folder in arguments.folders:
        if not (own := sorted([*folder.glob("*.jsonl"), *folder.glob("*.toml")])):
            parser.error(f"{folder} has no .jsonl or .toml file.")
        files += own
    runs: dict[str, str] = {}
    for part in ("pool", "dev", "test") if arguments.pools else ("test",):
        for name in arguments.only:
            for record in getattr(load_corpus(arguments.corpora, name), part):
                runs |= dict.fromkeys(_runs(record.text), f"{name} ({part})")
    read, found = 0, []
    for file in files:
        texts = _read_texts(file)
        read += len(texts)
        for number, run in _overlaps(texts, runs):
            print(f"{file}, text {number}: {runs[run]} has {run}")
            found.append((file, texts[number - 1]))
    print(f"{len(found):,} of {read:,} texts overlap {', '.join(arguments.only)}.")
    if arguments.drop:
        _drop(text for file, text in found if file.suffix == ".jsonl")
    return int(bool(found))


def _read_texts(file: Path) -> list[str]:
    if file.suffix == ".jsonl":
        # A passage that is labelled by its offsets has no text here, but in the records.
        return [row.get("text", "") for row in map(json.loads, file.read_bytes().splitlines())]
    passages = tomllib.loads(file.read_text(encoding="utf-8"))["passages"]
    return [_MARKS.sub("", marked) for marked in passages]


def _runs(text: str) -> Iterator[str]:
    plain = "".join(unicodedata.normalize("NFKC", text).split())
    return (plain[start : start + _RUN] for start in range(len(plain) - _RUN + 1))


def _overlaps(texts: Iterable[str], runs: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    for number, text in enumerate(texts, 1):
        if run := next((one for one in _runs(text) if one in runs), None):
            yield number, run


def _drop(texts: Iterable[str]) -> None:
    hashes = {*DROPPED.read_text(encoding="utf-8").split(), *map(text_hash, texts)}
    DROPPED.write_text("".join(f"{one}\n" for one in sorted(hashes)), encoding="utf-8")
    print(f"{DROPPED} lists {len(hashes):,} texts. Delete their record files, and build again.")


if __name__ == "__main__":
    sys.exit(main())
