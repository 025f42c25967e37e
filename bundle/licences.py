"""The licence of every installed package, as one text."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_FIELDS = ("Author", "Author-email", "Home-page", "Project-URL", "License-Expression", "License")


def gather_licences(app: Path) -> str:
    return "".join([*_of_conda(app), *_of_wheels(app / "Lib" / "site-packages")])


def _of_conda(app: Path) -> Iterator[str]:
    """Their texts are not installed, and stay in micromamba's cache."""
    for record in sorted(app.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        found = sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
        files = [one for one in found if one.suffix.lower() not in (".docx", ".rtf")]
        yield _section(package["name"], package["version"], [package["license"]], files)


def _of_wheels(packages: Path) -> Iterator[str]:
    for one in sorted(distributions(path=[str(packages)]), key=lambda one: one.name.lower()):
        facts = [f"{key}: {value}" for key in _FIELDS for value in one.metadata.get_all(key, [])]
        facts += [line for line in one.metadata.get_all("Classifier", []) if "License" in line]
        names = (name for name in one.files or () if _LICENCE_FILE.search(str(name)))
        files = [packages / name for name in names if name.suffix != ".py"]
        yield _section(one.name, one.version, facts, files)


def _section(name: str, version: str, facts: list[str], files: Iterable[Path]) -> str:
    texts = dict.fromkeys(one.read_text("utf-8", "replace") for one in files if one.is_file())
    return "\n".join(["", f"==== {name} {version} ====", *facts, "", "\n----\n".join(texts)])
