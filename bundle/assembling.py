"""Put together the folder that users unpack. No file in it names its own place, so it can move."""

import json
import os
import shutil
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .licences import gather_licences

HERE = Path(__file__).parent
ROOT = HERE.parent
ENCODER, REVISION = "google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
_ENCODER_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
# What only compilers, debuggers and videos need, and what names the machine that built it.
_NOT_NEEDED = (
    *("conda-meta", "etc", "include", "libs", "Scripts", "Tools", "**/*.lib", "**/*.pdb"),
    *("Library/cmake", "Library/include", "Library/lib", "Library/share", "Library/ssl"),
    *("Library/bin/*.pl", "Lib/site-packages/.lock", "Lib/site-packages/bin"),
    *("Lib/site-packages/torch/include", "Lib/site-packages/onnx/backend/test"),
    *("Lib/site-packages/cv2/*ffmpeg*.dll", "Lib/site-packages/*.dist-info/direct_url.json"),
    "Lib/site-packages/torch-*.dist-info/licenses",  # Very deep, and copied into LICENCES.txt.
)
# Windows allows 259 characters. This leaves 100 to the folder in which the archive is unpacked,
# and 25 to what Python adds for a module's compiled copy.
_LONGEST_PATH = 134


def assemble(folder: Path) -> None:
    _install_python(app := folder / "app")
    _install_packages(app / "Lib" / "site-packages")
    _fetch_encoder(app / "hub")
    notice = (HERE / "notice.txt").read_text("utf-8")
    (folder / "LICENCES.txt").write_text(notice + gather_licences(app), "utf-8-sig", newline="\r\n")
    for path in [path for pattern in _NOT_NEEDED for path in app.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for name in ("audit", "contracts"):
        shutil.copytree(ROOT / "assets" / name, folder / "assets" / name)
    _write_own_files(folder)
    check_names([str(one.relative_to(folder.parent)) for one in folder.rglob("*")])


def check_names(names: list[str]) -> None:
    if len(longest := max(names, key=len)) > _LONGEST_PATH:
        raise SystemExit(f"This path is too long for Windows: {longest}")
    [(name, count)] = Counter(map(str.lower, names)).most_common(1)
    if count > 1:
        raise SystemExit(f"Two paths are one to Windows, which ignores case: {name}")


def _write_own_files(folder: Path) -> None:
    """cmd reads a script in the console's encoding. In GB2312, no byte of Chinese is also ASCII."""
    for file in (one for one in (HERE / "files").rglob("*") if one.is_file()):
        copy = folder / file.relative_to(HERE / "files")
        copy.parent.mkdir(exist_ok=True)
        encoding = "utf-8-sig" if file.suffix == ".txt" else "gb2312"
        copy.write_text(file.read_text("utf-8"), encoding, newline="\r\n")


def _install_python(app: Path) -> None:
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    pins = ("--no-deps", "--file", HERE / "conda.txt")
    _run("micromamba", "create", "--quiet", "--yes", "--prefix", app, *source, *pins)
    # It adds pip unasked, and on Linux in lib/, beside Lib/. Its `remove` fails on this platform.
    for record in app.glob("conda-meta/pip-*.json"):
        for file in [*(app / name for name in json.loads(record.read_bytes())["files"]), record]:
            file.unlink(missing_ok=True)
            with suppress(OSError):
                os.removedirs(file.parent)


def _install_packages(target: Path) -> None:
    """PyPI's torch for Windows is the CPU build."""
    system = ("--python-version", "3.11", "--python-platform", "windows", "--only-binary", ":all:")
    with TemporaryDirectory() as scratch:
        _run("uv", "build", "--quiet", "--out-dir", scratch, ROOT)
        [wheel] = Path(scratch).glob("*.whl")
        pins = ("--no-deps", "--requirements", HERE / "wheels.txt")
        _run("uv", "pip", "install", "--quiet", "--target", target, *system, *pins, wheel)


def _fetch_encoder(hub: Path) -> None:
    """Laid out as the hub's cache, so that configs keep its public name, but with no links."""
    from huggingface_hub import hf_hub_download

    model = hub / f"models--{ENCODER.replace('/', '--')}"
    (snapshot := model / "snapshots" / REVISION).mkdir(parents=True)
    for name in _ENCODER_FILES:
        shutil.copyfile(hf_hub_download(ENCODER, name, revision=REVISION), snapshot / name)
    (model / "refs").mkdir()
    (model / "refs" / "main").write_text(REVISION)


def _run(*words: str | Path) -> None:
    subprocess.run(words, check=True)
