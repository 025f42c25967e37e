#!/usr/bin/env bash
# Install this checkout into .venv, with the extras given: bash scripts/install.sh listener,package
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
# torch goes first, at the version that the tests run on. A build that you installed stays.
.venv/bin/python -m pip show --quiet torch 2>/dev/null ||
    .venv/bin/python -m pip install --quiet --no-deps torch==2.13.0
installer=(pip)
if [ "${1:-}" = test ]; then
    # pip takes minutes over the tests' packages. Users keep it, since it knows their mirror.
    .venv/bin/python -m pip install --quiet uv
    installer=(uv pip)
fi
.venv/bin/python -m "${installer[@]}" install --quiet --editable ".[${1:-export,package,web}]"
