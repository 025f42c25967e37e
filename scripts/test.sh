#!/usr/bin/env bash
# Install, then run ruff, mypy and the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

bash scripts/install.sh test
.venv/bin/ruff check .
.venv/bin/ruff format --check .
.venv/bin/mypy
# Tiny encoders gain nothing from threads, so two processes halve the time.
OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1 .venv/bin/python -m pytest -n 2 --dist loadfile "$@"
