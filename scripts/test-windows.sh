#!/usr/bin/env bash
# Build the Windows bundle and test it under Wine, on Linux, after scripts/test.sh has installed.
# Arguments go to pytest. The work is in $WORK, and a bundle that is already there is used again.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/.venv/bin:$PATH

for tool in wine micromamba chromium localedef ld; do
    command -v $tool >/dev/null || { echo "This needs $tool: see docs/install.md." >&2; exit 1; }
done
work=$(realpath -m "${WORK:-build/windows}")
export MPBCNER_BUNDLE="$work/审计 资料 (1)/mpbcner"
if [ ! -d "$MPBCNER_BUNDLE" ]; then
    rm -rf "$work/mpbcner"
    python -m bundle --unpacked --output "$work"
    mkdir -p "$(dirname "$MPBCNER_BUNDLE")"
    mv "$work/mpbcner" "$MPBCNER_BUNDLE"
fi

# A Chinese locale makes GBK Wine's code page.
mkdir -p "$work/locales"
[ -d "$work/locales/zh_CN.UTF-8" ] || localedef -i zh_CN -f UTF-8 "$work/locales/zh_CN.UTF-8"
chinese=(env "LOCPATH=$work/locales" LC_ALL=zh_CN.UTF-8)
export WINEPREFIX=$work/wine WINEDEBUG=-all
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b"
# Wine 8 has only a stub of GetNumaNodeProcessorMaskEx, on which torch's OpenMP would abort.
export KMP_AFFINITY=disabled
trap 'wineserver --kill || true' EXIT
if [ ! -d "$WINEPREFIX" ]; then
    "${chinese[@]}" wine winecfg -v win10
    # Wine links these to the real home, where the test must leave no project.
    find "$WINEPREFIX/drive_c/users" -maxdepth 2 -type l -delete -exec mkdir {} \;
    mkdir -p "$WINEPREFIX/dosdevices/unc/localhost"
    ln -s / "$WINEPREFIX/dosdevices/unc/localhost/z\$"
    # Windows 10 has this library, which wheels written in Rust need. Wine 8 lacks it.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
    ld -m i386pep --shared -e 0 "$work/random.def" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
fi
wineserver --wait
"${chinese[@]}" wineserver --persistent # Or Wine would boot again for each command.
"${chinese[@]}" wine wineboot >/dev/null 2>&1
"${chinese[@]}" python -m pytest bundle/test_on_windows.py --basetemp "$work/tests" "$@"
