"""Bring the files of an older format version up to today's, with the same results."""

import safetensors.torch
import torch

# The name as those versions had it, whatever it becomes later.
_WEIGHTS = "weights.safetensors"


def migrate(files: dict[str, bytes], version: int) -> dict[str, bytes]:
    if version < 2 and _WEIGHTS in files:
        # The pointer did not yet read the character across a boundary.
        weights = safetensors.torch.load(files[_WEIGHTS])
        weights["pointer.across.weight"] = torch.zeros_like(weights["pointer.shared.weight"])
        files = files | {_WEIGHTS: safetensors.torch.save(weights)}
    # Version 3 added the verifier and word pieces, which older files simply lack.
    return files
