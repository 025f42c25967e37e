"""Build the portable archive for Windows, on any system that has uv and micromamba."""

import argparse
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from spacy_mpbcner import __version__

from .assembling import assemble

_MOST_BYTES = 1_000_000_000

parser = argparse.ArgumentParser(prog="python -m bundle", description=__doc__)
parser.add_argument("-o", "--output", type=Path, default=Path("dist"), metavar="FOLDER")
parser.add_argument("--unpacked", action="store_true", help="stop at FOLDER/mpbcner")
arguments = parser.parse_args()

if (folder := arguments.output.absolute() / "mpbcner").exists():
    parser.error(f"{folder} exists. Delete it first.")
assemble(folder)
if not arguments.unpacked:
    archive = folder.with_name(f"mpbcner-{__version__}-windows.zip")
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            packed.write(path, path.relative_to(folder.parent))
    shutil.rmtree(folder)
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")
    if archive.stat().st_size > _MOST_BYTES:
        raise SystemExit("That is over 1 GB.")
