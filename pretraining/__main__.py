"""Train a start, and keep the weights that score best held out. The same command resumes."""

import argparse
import hashlib
import json
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch

from .held_out import HeldOut
from .lessons import Mix
from .schemes import read_schemes
from .sources import build_records
from .student import SETTINGS, Student
from .train import Course, train


def main(argv: list[str] | None = None) -> None:
    arguments = _parse(argv)
    folder, records = arguments.folder, arguments.records or arguments.folder / "records"
    build_records(folder / "originals", records)
    shares, schemes = read_schemes(records)
    torch.manual_seed(0)
    torch.backends.cuda.matmul.allow_tf32 = True
    settings = replace(SETTINGS, encoder=arguments.encoder, **arguments.set)
    student, seed = Student(settings, arguments.device), ""
    if arguments.after:
        student.take(safetensors.torch.load_file(arguments.after))
        # Or it would draw the lessons that those weights have had.
        seed = hashlib.sha256(arguments.after.read_bytes()).hexdigest()
    given = {name: one for name, one in vars(arguments).items() if name in Course._fields}
    course = Course(**given | {"seed": seed, "mix": Mix(**arguments.mix)})
    folder.mkdir(parents=True, exist_ok=True)
    train(student, schemes, shares | arguments.shares, folder, course, HeldOut(schemes).score)


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, usual = parser.add_argument, Course()
    add("folder", type=Path, help="for the sources, the run's state and start.safetensors")
    add("--records", type=Path, help="the open sources, converted. Default: FOLDER/records")
    add("--after", type=Path, metavar="START", help="go on from a finished start's weights")
    add("--encoder", help="default: bert-base-chinese")
    add("--device", type=torch.device, default="cpu")
    add("--steps", type=int, default=usual.steps)
    add("--lessons", type=int, default=usual.lessons, help="in a step")
    add("--rate", type=float, default=usual.rate)
    add("--steps-between-scores", type=int, default=usual.steps_between_scores, metavar="N")
    add("--workers", type=int, default=0, help="processes that draw lessons, for a GPU")
    add("--set", type=json.loads, default={}, help="the model's settings, as in '{\"rank\": 32}'")
    add("--mix", type=json.loads, default={}, help="rewritten shares, as in '{\"forms\": 0}'")
    add("--shares", type=json.loads, default={}, help="sources' shares, as in '{\"kdconv\": 0}'")
    return parser.parse_args(argv)


if __name__ == "__main__":
    main()
