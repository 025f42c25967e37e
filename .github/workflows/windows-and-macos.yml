# This workflow has never run: the project has had no real Windows or macOS to try it on.
name: Windows and macOS

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build-bundle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: uv run --no-project --with huggingface-hub python -m bundle
      - uses: actions/upload-artifact@v4
        with:
          name: bundle
          path: dist/*.zip
          compression-level: 0

  test-bundle:
    needs: build-bundle
    runs-on: windows-latest
    env:
      MPBCNER_BUNDLE: C:\审计 资料 (1)\mpbcner
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - uses: actions/download-artifact@v4
        with:
          name: bundle
      - run: Expand-Archive (Get-Item *.zip) (Split-Path $env:MPBCNER_BUNDLE)
      - run: uv venv; uv pip install openpyxl playwright psutil pytest
      - run: .venv\Scripts\playwright install chromium
      # As on an office's machine. The runners have this limit lifted.
      - run: Set-ItemProperty HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem LongPathsEnabled 0
      # The package's settings for pytest name a class of the package, which is not installed here.
      - run: .venv\Scripts\pytest -o filterwarnings= bundle/test_on_windows.py

  one-line:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv tool install --python 3.11 --torch-backend cpu --with torch==2.13.0 ".[export,web]"
      - run: mpbcner train assets/contracts/documents --rows assets/contracts/begun.xlsx -o contracts
      - run: mpbcner predict contracts assets/contracts/documents -o result.xlsx
