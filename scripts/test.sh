#!/usr/bin/env bash
# Install, then run ruff, mypy, Biome, tsc and the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

bash scripts/install.sh test
# Chromium and a Chinese font test the pages, and strace and ip that nothing leaves the machine.
# Without them those tests skip, but fail if CI is set. npm brings the checks of the page's script.
tools=(chromium fonts-noto-cjk iproute2 strace)
command -v npm >/dev/null || tools+=(npm)
if command -v apt-get >/dev/null; then
    missing=()
    for tool in "${tools[@]}"; do
        [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$tool" 2>&1)" = installed ] ||
            missing+=("$tool")
    done
    if [ ${#missing[@]} != 0 ] && [ "$(id -u)" = 0 ]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
    elif [ ${#missing[@]} != 0 ]; then
        echo "To run every test: sudo apt-get install ${missing[*]}" >&2
    fi
fi
.venv/bin/ruff check .
.venv/bin/ruff format --check .
npm ci --no-audit --no-fund
npm run check
# Or each of the tests' processes would compile the package again.
unset PYTHONDONTWRITEBYTECODE
.venv/bin/mypy
# Tiny encoders gain nothing from threads, so two processes halve the time.
OMP_NUM_THREADS=1 .venv/bin/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder "$@"
