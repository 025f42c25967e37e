"""Save pipelines as outputs: delete only a pipeline's own files, and never lose a finished one."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import MpbcnerError, warn
from .outputs import making, scratch_in, writing

if TYPE_CHECKING:
    from spacy.language import Language

# What spaCy writes. It keeps no list of its own, as our components do.
_PIPELINE_FILES = (
    *("config.cfg", "meta.json", "sentencizer.json", "tokenizer/cfg"),
    *("tokenizer/pkuseg_processors", "tokenizer/pkuseg_model/features.msgpack"),
    *("tokenizer/pkuseg_model/weights.npz", "vocab/key2row", "vocab/lookups.bin"),
    *("vocab/strings.json", "vocab/vectors", "vocab/vectors.cfg"),
)
_COMPONENT_FILES = ["cfg", "model", "moves", "patterns", "patterns.jsonl", "lookups/lookups.bin"]
# What the system puts in an empty folder or a new disk, and our own scratch folders.
_NOT_CONTENT = re.compile(r"\.DS_Store|lost\+found|\.\w{8}\.partial")


def claim_folder(path: Path, *, overwrite: bool) -> None:
    """Fail before the work if `save_pipeline` would after it."""
    with writing(path), _scratch_for(path):
        _replaceable(path, overwrite)


def save_pipeline(nlp: "Language", path: Path, *, overwrite: bool) -> None:
    try:
        with writing(path), _scratch_for(path) as scratch:
            _write(nlp, new := scratch / "new")
            old = _replaceable(path, overwrite)
            if path.exists():
                # The folder itself stays: it may be a mount point, or a shell may stand in it.
                moves = [(one, scratch / f"old-{one.name}") for one in old]
                _move_all(moves + [(one, path / one.name) for one in new.iterdir()])
            else:
                new.rename(os.path.realpath(path))
    except MpbcnerError as error:
        raise MpbcnerError(f"{error} {_keep_elsewhere(nlp, path)}") from None
    except KeyboardInterrupt:
        warn(_keep_elsewhere(nlp, path))
        raise


def claim_checkpoints(path: Path) -> None:
    with writing(path), _scratch_for(path):
        if _contents(path):
            raise MpbcnerError(f"{path} exists and is not an empty folder. Name a new one.")


@contextmanager
def saving_checkpoints(path: Path) -> Iterator[None]:
    """A run that fails takes its checkpoints back, so that the same command can be given again."""
    before = set(path.glob("step-*"))
    with making(path):
        try:
            yield
        except BaseException:
            for step in set(path.glob("step-*")) - before:
                with suppress(MpbcnerError, OSError):
                    _replaceable(step, overwrite=True)
                    shutil.rmtree(step)
            raise


def _write(nlp: "Language", folder: Path) -> None:
    from ...pipeline.sharing import shareable

    shareable(nlp).to_disk(folder)


@contextmanager
def _scratch_for(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    if os.path.lexists(target) and not target.is_dir():
        raise MpbcnerError(f"{path} exists and is not a folder. Name a new one.")
    with scratch_in(target if target.is_dir() else target.parent) as scratch:
        yield scratch


def _contents(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir()) if folder.exists() else []
    return [one for one in entries if not _NOT_CONTENT.fullmatch(one.name)]


def _replaceable(folder: Path, overwrite: bool) -> list[Path]:
    """What `folder` holds, if all of it may be deleted."""
    if not (contents := _contents(folder)):
        return []
    own, pending = _own_paths(folder), contents.copy()
    for one in pending:
        if one.is_symlink() or one not in own:
            raise MpbcnerError(
                f"{folder} holds {one.relative_to(folder)}, which is no part of the pipeline and "
                "would be deleted. Move it, or name a new folder."
            )
        pending += _contents(one) if one.is_dir() else []
    if not overwrite:
        raise MpbcnerError(f"{folder} exists. Give --overwrite to replace it.")
    return contents


def _own_paths(folder: Path) -> set[Path]:
    from ...pipeline.storage import MANIFEST

    files = [folder / name for name in _PIPELINE_FILES]
    try:
        for component in json.loads((folder / "meta.json").read_bytes())["components"]:
            manifest, names = folder / component / MANIFEST, _COMPONENT_FILES
            if manifest.exists():
                names = [MANIFEST, *json.loads(manifest.read_bytes())["sha256"]]
            files += [folder / component / name for name in names]
    except (OSError, ValueError, KeyError, TypeError):
        raise MpbcnerError(
            f"{folder} exists and is not a pipeline, so it is never replaced. Name a new folder."
        ) from None
    return {one for file in files for one in (file, *file.parents)}


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All or none."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise


def _keep_elsewhere(nlp: "Language", path: Path) -> str:
    """Try beside `path`, and then on disks that may be other ones."""
    target = Path(os.path.realpath(path))
    for find_place in (lambda: target.parent, tempfile.gettempdir, Path.home):
        with suppress(MpbcnerError), writing(path), scratch_in(Path(find_place())) as scratch:
            _write(nlp, scratch / "new")
            kept = scratch.with_name(f"{target.name[:40]}-kept-{scratch.stem[1:]}")
            (scratch / "new").rename(kept)
            return f"The finished pipeline is kept in {kept}"
    return "Nor could it be saved beside that, in the temporary folder or in your home folder."
