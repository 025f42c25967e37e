"""Where half precision pays."""

import torch


def has_fast_half(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))


def reading_precision(device: torch.device, *, mixed: bool) -> torch.autocast:
    """A GPU predicts in float16, which every card has, and which is finer than bfloat16."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16, enabled=mixed)
    return torch.autocast("cpu", enabled=False)
