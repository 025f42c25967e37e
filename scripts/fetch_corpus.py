"""Gather the project's corpus into one folder, as `train`, `test` and `labels.json`.

`spacy project assets` exits with 0 on a failed download or a wrong checksum, so this does its job.
"""

import argparse
import hashlib
import shutil
import sys
import urllib.request
from pathlib import Path

import srsly

_SPLITS = ("train", "test")
_TIMEOUT_SECONDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a public corpus in project.yml, or a folder of your own")
    parser.add_argument("output", type=Path)
    parser.add_argument("--downloads", type=Path, required=True, help="where public corpora lie")
    arguments = parser.parse_args()
    assets = {
        asset["description"]: asset for asset in srsly.read_yaml("project.yml").get("assets", [])
    }
    labels = Path(arguments.corpus, "labels.json")
    if f"{arguments.corpus} train" in assets:
        files = [
            fetch(assets[f"{arguments.corpus} {split}"], arguments.downloads) for split in _SPLITS
        ]
    else:
        files = [find_own(Path(arguments.corpus), split) for split in _SPLITS]
    arguments.output.mkdir(parents=True, exist_ok=True)
    for split, file in zip(_SPLITS, files, strict=True):
        shutil.copyfile(file, arguments.output / split)
    (arguments.output / "labels.json").write_bytes(
        labels.read_bytes() if labels.is_file() else b"{}"
    )


def fetch(asset: dict[str, str], downloads: Path) -> Path:
    path = downloads.joinpath(*Path(asset["dest"]).parts[-2:])
    if path.is_file():
        check(path.read_bytes(), asset, f"{path}. Delete it to download it again")
        return path
    try:
        with urllib.request.urlopen(asset["url"], timeout=_TIMEOUT_SECONDS) as response:
            content = response.read()
    except OSError as error:
        sys.exit(f"error: Cannot download {asset['url']}: {error}. Put the file at {path}.")
    check(content, asset, asset["url"])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def check(content: bytes, asset: dict[str, str], origin: str) -> None:
    found = hashlib.md5(content, usedforsecurity=False).hexdigest()
    if found != asset["checksum"]:
        sys.exit(f"error: Expected the MD5 {asset['checksum']}, but found {found} in {origin}.")


def find_own(folder: Path, split: str) -> Path:
    files = sorted(folder.glob(f"{split}.*"))
    if len(files) != 1:
        sys.exit(
            f"error: {folder} must be a public corpus in project.yml, or a folder with one file "
            f"named {split}.*, but has {len(files)} such files."
        )
    return files[0]


if __name__ == "__main__":
    main()
