"""Find an encoder's files on this machine, and go to the model hub only if some are missing."""

import os
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from ....core.errors import MpbcnerError
from ....core.messages import Message, say

_CONFIG = "config.json"
# A checkpoint has one file of each line. The weights come last, so they end a whole download.
_PARTS = (
    ("tokenizer.json", "vocab.txt", "vocab.json", "sentencepiece.bpe.model"),
    ("model.safetensors", "pytorch_model.bin"),
)
_SECONDS_TO_ANSWER = 8


def locate(name: str) -> str:
    """What to give `from_pretrained`, which asks the hub about any name that is not a folder."""
    from huggingface_hub import is_offline_mode, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    if os.path.isdir(name):
        return name
    try:
        config = try_to_load_from_cache(name, _CONFIG)
    except HFValidationError:
        raise unusable(name, Message("model:no_such_folder")) from None
    if isinstance(config, str):
        folder = Path(config).parent
        if all(any((folder / file).is_file() for file in part) for part in _PARTS):
            return str(folder)
    if not is_offline_mode():
        _reach_hub(name)
    return name


def unusable(name: str, cause: Message | str) -> MpbcnerError:
    return MpbcnerError("model:cannot_load_encoder", name=name, cause=cause)


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def _reach_hub(name: str) -> None:
    """One try, where the library would make dozens. No timeout covers DNS, hence the thread."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    answer: Future[object] = Future()

    def ask() -> None:
        try:
            url = hf_hub_url(name, _CONFIG)
            answer.set_result(get_hf_file_metadata(url, timeout=2 * _SECONDS_TO_ANSWER))
        except Exception as error:
            answer.set_exception(error)

    print(say("model:downloading", name=name, address=constants.ENDPOINT), file=sys.stderr)
    threading.Thread(target=ask, daemon=True).start()
    try:
        error = answer.exception(_SECONDS_TO_ANSWER)
    except TimeoutError:
        raise unusable(name, Message("model:hub_silent", seconds=_SECONDS_TO_ANSWER)) from None
    if error:
        raise unusable(name, Message("model:hub_failed", cause=first_line(error))) from error
