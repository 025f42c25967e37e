"""Runs under DDParser's own interpreter: a JSON list of sentences in, a list of trees out."""

import json
import os
import sys


def main() -> None:
    # Paddle prints to standard output, from C++ too, so answers go through a copy of it.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    from ddparser import DDParser

    parser = DDParser(use_pos=True, model_files_path=sys.argv[1] if len(sys.argv) > 1 else None)
    for line in sys.stdin:
        # Heads may be NumPy's integers.
        print(json.dumps(parser.parse(json.loads(line)), default=int), file=answers, flush=True)


if __name__ == "__main__":
    main()
