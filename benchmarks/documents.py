"""Time each step from a folder to the register, and take the peak memory of longer runs."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.workflow.files.rule_file import read_rule_file
from spacy_mpbcner.workflow.files.writers import save_records

from .markdown import format_markdown

ROOT = Path(__file__).parent.parent
RESULTS = Path(__file__).with_name("documents.json")
_SAMPLES = ROOT / "assets" / "audit" / "documents"
_TINY = ROOT / "tests" / "saved" / "format-4" / "export"
_NAMES = 100_000
# A tiny encoder finds little, so these fill the workbook.
_PATTERNS = 'label,text,rule\nAMOUNT,"[\\d,.]+万?元",pattern\nUNIT,..县..局|..建设集团,pattern\n'


def fill(folder: Path, count: int) -> Path:
    """Copies of the sample's Word, PDF, Excel and text files. All but the PDFs get new names."""
    folder.mkdir()
    samples = sorted(one for one in _SAMPLES.iterdir() if one.suffix not in (".png", ".doc"))
    chance = random.Random(0)
    for number, sample in zip(range(count), cycle(samples)):
        copy, names = folder / f"{number}{sample.suffix}", [_name(chance, 2) for _ in range(2)]
        if zipfile.is_zipfile(sample):
            with zipfile.ZipFile(sample) as old, zipfile.ZipFile(copy, "w") as new:
                for part in old.infolist():
                    new.writestr(part, _renamed(old.read(part), names))
        else:
            content = sample.read_bytes()
            copy.write_bytes(content if sample.suffix == ".pdf" else _renamed(content, names))
    return folder


def _renamed(content: bytes, names: list[str]) -> bytes:
    for old, new in zip(("青岚", "远岫"), names, strict=True):
        content = content.replace(old.encode(), new.encode())
    return content


def _name(chance: random.Random, length: int) -> str:
    return "".join(chr(chance.randrange(0x4E00, 0x9FA5)) for _ in range(length))


def time_steps(pipeline: Path, folder: Path, scratch: Path) -> dict[str, Any]:
    """Reading and writing are timed with their libraries' imports, and the model without."""
    from spacy_mpbcner.workflow.files.loading import load_pipeline
    from spacy_mpbcner.workflow.predict.prediction import predict_records

    seconds = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        seconds[step] = round(time.perf_counter() - started, 4)

    nlp, chance = load_pipeline(pipeline), random.Random(0)
    nlp("青岚县水利局")
    with timed("reading"):
        records = list(read_corpus(folder, ReadOptions(labelled=False)))
    with timed("prediction"):
        found = list(predict_records(nlp, records))
    with timed("writing the workbook"):
        save_records(found, scratch / "timed.xlsx")
    openings = ("青岚县", "远岫", "", "", "")
    names = (chance.choice(openings) + _name(chance, chance.randint(3, 12)) for _ in range(_NAMES))
    table = scratch / "names.csv"
    table.write_text("label,text\n" + "".join(f"UNIT,{one}\n" for one in names), encoding="utf-8")
    with timed(f"loading {_NAMES:,} names as rules"):
        rules = read_rule_file(table)
    with timed("applying them"):
        for record in found:
            rules.apply(record.text, record.entities)
    characters = sum(len(record.text) for record in records)
    return {"documents": len(records), "characters": characters, "seconds": seconds}


def peak_megabytes(pipeline: Path, folder: Path, scratch: Path) -> int:
    """Of the whole command. This needs Linux."""
    (rules := scratch / "patterns.csv").write_text(_PATTERNS, encoding="utf-8")
    words = ["predict", pipeline, folder, "--rules", rules, "-o", folder.with_suffix(".xlsx")]
    process = subprocess.Popen([sys.executable, "-m", "spacy_mpbcner", *map(str, words)])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError("predict failed")
    return round(usage.ru_maxrss * 1024 / 1e6)


def format_tables(results: dict[str, Any]) -> dict[str, str]:
    seconds, peaks = results["seconds"], results["peak_megabytes"]
    steps = [["step", "seconds", "beside prediction"]]
    for step, own in seconds.items():
        steps.append([step, f"{own:.2f}", f"{own / seconds['prediction']:.1%}"])
    memory = [["documents", "peak memory"], *([f"{int(n):,}", f"{peaks[n]} MB"] for n in peaks)]
    return {"document-steps": format_markdown(steps), "document-memory": format_markdown(memory)}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("pipeline", type=Path, help="the one to time. An int8 export is the hardest to beat")
    add("--timed", type=int, default=100, help="how many documents are timed")
    add("--counts", type=int, nargs="*", default=[100, 1000], help="documents in the memory runs")
    add("--small", type=Path, default=_TINY, help="the pipeline of the memory runs")
    add("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # First, since a child's peak starts from its parent's.
        peaks = {
            str(count): peak_megabytes(arguments.small, fill(scratch / str(count), count), scratch)
            for count in arguments.counts
        }
        results = time_steps(arguments.pipeline, fill(scratch / "timed", arguments.timed), scratch)
    results["peak_megabytes"] = peaks
    arguments.results.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(*format_tables(results).values(), sep="\n\n")


if __name__ == "__main__":
    main()
