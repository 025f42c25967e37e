"""Time `mpbcner predict` on one sentence, from start to finish, and store the figures."""

import json
import tempfile
from itertools import product
from pathlib import Path

from ..corpora import load_corpus
from .options import gather, make_parser, store
from .running import run_command
from .tables import STARTUP_RESULTS, format_startup

_SENTENCE = "北京银行在广西设立分行。"


def time_command(folder: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        given, written = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
        given.write_text(json.dumps({"text": _SENTENCE}) + "\n", encoding="utf-8")
        return run_command("predict", folder, given, "-o", written)


def main(argv: list[str] | None = None) -> None:
    parser = make_parser(__doc__, ("default", "int8"), STARTUP_RESULTS)
    arguments = parser.parse_args(argv)
    contenders = gather(arguments, load_corpus(arguments.folder, "msra"))
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _, name in product(range(arguments.repeats), contenders):
        seconds[name].append(round(time_command(contenders[name]), 2))
        print(f"{name}: {seconds[name][-1]} s", flush=True)
    print(format_startup(store(arguments, seconds=seconds)))


if __name__ == "__main__":
    main()
