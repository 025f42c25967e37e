"""The training loop, which goes on from its last saved step, and keeps its best weights."""

import random
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from .held_out import Score
from .lessons import Mix, draw_lesson
from .schemes import Scheme
from .stacking import Stack
from .student import Student

STATE, START = "state.pt", "start.safetensors"
_WARM_UP_STEPS = 40
_NARROWEST_MATRIX = 32
# The weights that are scored and kept are an average over about this last share of the steps.
# It stands in for a falling rate, so that a run can be made longer as it resumes.
_AVERAGED_SHARE = 0.15


class Course(NamedTuple):
    """`lessons` are in a step. Another `seed` draws others. `workers` are processes that draw."""

    steps: int = 3000
    lessons: int = 48
    rate: float = 1e-3
    steps_between_scores: int = 500
    seed: str = ""
    workers: int = 0
    mix: Mix = Mix()


def train(
    student: Student,
    schemes: Mapping[str, Scheme],
    shares: Mapping[str, float],
    folder: Path,
    course: Course,
    judge: Callable[[Student], Score],
) -> None:
    weights, done, best, losses = list(student.weights.values()), 0, -1.0, []
    optimizers = _optimizers(weights)
    average = _copy(student.weights)
    if (state := folder / STATE).exists():
        saved = torch.load(state, map_location=student.network.device, weights_only=True)
        for optimizer, own in zip(optimizers, saved["optimizer"], strict=True):
            optimizer.load_state_dict(own)
        student.take(saved["weights"])
        done, best, average = saved["step"], saved["best"], saved["average"]

    def draw(step: int) -> Stack:
        chance = random.Random(f"{course.seed}{step}")
        names = chance.choices(list(shares), list(shares.values()), k=course.lessons)
        return student.stack([draw_lesson(schemes[name], course.mix, chance) for name in names])

    steps, began = range(done + 1, course.steps + 1), time.perf_counter()
    batches = DataLoader(steps, batch_size=None, collate_fn=draw, num_workers=course.workers)
    for step, batch in zip(steps, batches, strict=True):
        torch.manual_seed(step)
        (loss := student.loss(batch)).backward()
        losses.append(loss.detach())
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = course.rate * min(step / _WARM_UP_STEPS, 1)
            optimizer.step()
            optimizer.zero_grad()
        for name, one in student.weights.items():
            average[name].lerp_(one.detach(), min(1, 1 / (_AVERAGED_SHARE * step)))
        if step % course.steps_between_scores and step < course.steps:
            continue
        latest = _copy(student.weights)
        student.take(average)
        if (score := judge(student)).f1 > best:
            student.save(folder / START, offset=score.offset)
            best = score.f1
        student.take(latest)
        saved = {"step": step, "best": best, "weights": latest, "average": average}
        saved["optimizer"] = [optimizer.state_dict() for optimizer in optimizers]
        torch.save(saved, state.with_suffix(".partial"))
        state.with_suffix(".partial").replace(state)
        parts = ", ".join(f"{name} {100 * f1:.1f}" for name, f1 in score.parts.items())
        print(
            f"Step {step}: loss {torch.stack(losses).mean():.3f}, held-out F1 {100 * score.f1:.1f}",
            f"({parts}) at offset {score.offset}, {time.perf_counter() - began:.0f} s",
            flush=True,
        )
        losses = []


def _optimizers(weights: list[Tensor]) -> list[torch.optim.Optimizer]:
    """Muon gets more from a lesson than AdamW does, but takes only matrices."""
    matrices = [one for one in weights if one.ndim == 2 and min(one.shape) >= _NARROWEST_MATRIX]
    others = [one for one in weights if not any(one is matrix for matrix in matrices)]
    return [
        torch.optim.AdamW(others, weight_decay=0.01, fused=True),
        torch.optim.Muon(matrices, weight_decay=0.01, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
    ]


def _copy(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: one.detach().clone() for name, one in weights.items()}
