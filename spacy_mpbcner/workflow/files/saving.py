"""Save pipelines as outputs: delete only a pipeline's own files, and never lose a finished one."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from ...core.scratch import making, scratch_in
from ...pipeline.storage import MANIFEST
from .outputs import kept_name, writing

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
    with _scratch_for(path):
        _replaceable(path, overwrite)


def save_pipeline(nlp: "Language", path: Path, *, overwrite: bool) -> None:
    try:
        _save(nlp, path, overwrite)
    except MpbcnerError as error:
        raise MpbcnerError("core:sentences", sentences=[error, _rescue(nlp, path)]) from None
    except KeyboardInterrupt:
        warn(_rescue(nlp, path))
        raise


@contextmanager
def saving_checkpoints(path: Path) -> Iterator[None]:
    """A run that fails takes its checkpoints back, so that the same command can be given again."""
    with _scratch_for(path):
        if _contents(path):
            raise MpbcnerError("workflow:not_empty", path=path)
    with making(path):
        try:
            yield
        except BaseException:
            for step in path.glob("step-*"):
                with suppress(MpbcnerError, OSError):
                    _replaceable(step, overwrite=True)
                    shutil.rmtree(step)
            raise


def _save(nlp: "Language", path: Path, overwrite: bool) -> None:
    from ...pipeline.sharing import shareable

    with _scratch_for(path) as scratch, ExitStack() as undoing:
        shareable(nlp).to_disk(new := scratch / "new")
        moves = {one: scratch / f"old-{one.name}" for one in _replaceable(path, overwrite)}
        # A folder that exists stays: it may be a mount point, or a shell may stand in it.
        target = Path(os.path.realpath(path))
        moves |= {one: path / one.name for one in new.iterdir()} if path.exists() else {new: target}
        for source, moved in moves.items():
            undoing.callback(lambda back, away: back.exists() or away.rename(back), source, moved)
            source.rename(moved)
        undoing.pop_all()


def _rescue(nlp: "Language", path: Path) -> Message:
    """Try beside `path`, and then on disks that may be other ones."""
    target = Path(os.path.realpath(path))
    for find_place in (lambda: target.parent, tempfile.gettempdir, Path.home):
        with suppress(MpbcnerError, OSError):
            _save(nlp, kept := Path(find_place(), kept_name(target.name)), False)
            return Message("workflow:pipeline_kept", path=kept)
    return Message("workflow:pipeline_lost")


@contextmanager
def _scratch_for(path: Path) -> Iterator[Path]:
    if os.path.lexists(target := Path(os.path.realpath(path))) and not os.path.isdir(target):
        raise MpbcnerError("workflow:not_a_folder", path=path)
    with writing(path), scratch_in(target if target.is_dir() else target.parent) as scratch:
        yield scratch


def _contents(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    return [one for one in entries if not _NOT_CONTENT.fullmatch(one.name)]


def _replaceable(folder: Path, overwrite: bool) -> list[Path]:
    """What `folder` holds, if all of it may be deleted."""
    if pending := _contents(folder):
        own = _own_paths(folder)
        for one in pending:
            if one.is_symlink() or one not in own:
                raise MpbcnerError("workflow:stranger", path=folder, name=one.relative_to(folder))
            pending += _contents(one)
        if not overwrite:
            raise MpbcnerError("workflow:exists", path=folder)
    return [one for one in pending if one.parent == folder]


def _own_paths(folder: Path) -> set[Path]:
    files = [folder / name for name in _PIPELINE_FILES]
    try:
        for component in json.loads((folder / "meta.json").read_bytes())["components"]:
            manifest, names = folder / component / MANIFEST, _COMPONENT_FILES
            if manifest.exists():
                names = [MANIFEST, *json.loads(manifest.read_bytes())["sha256"]]
            files += [folder / component / name for name in names]
    except (OSError, ValueError, KeyError, TypeError):
        raise MpbcnerError("workflow:not_replaced", path=folder) from None
    return {one for file in files for one in (file, *file.parents)}
