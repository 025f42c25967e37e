"""Time the `mpbcner` command."""

import subprocess
import sys
import time
from pathlib import Path


def run_command(*words: str | Path) -> float:
    """The seconds that it takes in a new process, from start to finish."""
    command = [sys.executable, "-m", "spacy_mpbcner", *words]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"mpbcner {words[0]} failed:\n{done.stderr}")
    return time.perf_counter() - started
