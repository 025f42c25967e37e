#!/usr/bin/env bash
# Install, then run ruff, mypy, Biome, tsc and the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# Two browsers and a font test the pages, and strace and ip that nothing leaves the machine.
# Without them those tests skip, but fail if CI is set. npm brings the checks of the page's script.
install_tools() {
    command -v apt-get >/dev/null || return 0
    local tools=(chromium firefox-esr fonts-noto-cjk iproute2 strace) missing=()
    command -v npm >/dev/null || tools+=(npm)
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
}

# Compile only the modules that are imported, and those once.
export PIP_COMPILE=0
unset PYTHONDONTWRITEBYTECODE

(install_tools; npm ci --no-audit --no-fund; npm run check) &
bash scripts/install.sh test
wait $!
.venv/bin/ruff check .
.venv/bin/ruff format --check .
.venv/bin/mypy &
# Tiny encoders gain nothing from threads, so two processes halve the time.
OMP_NUM_THREADS=1 .venv/bin/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder \
    --durations 25 "$@"
wait $!
[ $# != 0 ] || .venv/bin/python -m pytest --firefox tests/test_label_page.py -k with_the_mouse
