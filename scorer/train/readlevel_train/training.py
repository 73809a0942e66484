"""The training loop of every PyTorch model. It runs on a GPU if there is one.

`train` takes any batches and any loss. `train_rows` and `predict` cover the usual case, in which an example is a row:
one sentence's ids, [tokens, columns], from 1. A module is given a batch of rows, padded with 0.
"""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.optim import Optimizer

from readlevel_train.arrays import Floats, Ints
from readlevel_train.models.losses import Loss

REPORTS = 10
"""How often a run logs its loss. Only then does the loop wait for the GPU."""
PREDICTION_BATCH = 256

log = logging.getLogger(__name__)


class Batch(NamedTuple):
    inputs: tuple[Any, ...]
    """The module's arguments."""
    targets: tuple[Any, ...]
    """The loss's arguments after the module's output."""


def train(
    module: nn.Module,
    steps: Sequence[Ints],
    collate: Callable[[Ints], Batch],
    loss: Callable[..., Tensor],
    optimisers: Callable[[], Sequence[Optimizer]],
    *,
    warm_up: float = 0.08,
    cool_down: float = 0.92,
    clip: float | None = 1.0,
    mixed_precision: bool = True,
) -> None:
    """Fit a module, and leave it on the CPU in evaluation mode. Seed PyTorch before building the module.

    Each of `steps` lists the examples of one batch, which `collate` turns into tensors on the CPU. `loss` returns one
    number, and runs in float32. `optimisers` is called once the module is on its device. The learning rates rise from 0
    over the first `warm_up` share of the steps, and fall to 0 over the last `cool_down` share. `clip` limits the norm
    of the gradient.
    """
    device = _device()
    module.to(device).train()
    use_bfloat16, built = mixed_precision and _has_bfloat16(device), optimisers()

    def rate_factor(step: int) -> float:
        return min((step + 1) / (warm_up * len(steps)), 1, (1 - step / len(steps)) / cool_down)

    schedulers = [torch.optim.lr_scheduler.LambdaLR(optimiser, rate_factor) for optimiser in built]
    parameters, done = list(module.parameters()), 0
    for period in np.array_split(np.arange(len(steps)), min(REPORTS, len(steps))):
        total = torch.zeros((), device=device)
        for step in period:
            inputs, targets = (_moved(values, device) for values in collate(steps[step]))
            with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
                output = module(*inputs)
            cost = loss(output.float(), *targets)
            cost.backward()
            if clip:
                nn.utils.clip_grad_norm_(parameters, clip, foreach=True)
            for optimiser, scheduler in zip(built, schedulers, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                scheduler.step()
            total += cost.detach()
        done += len(period)
        log.info("step %d of %d: loss %.3f", done, len(steps), total.item() / len(period))
    module.cpu().eval()


def muon(matrices: Iterable[Tensor], rate: float, decay: float) -> Optimizer:
    """Return an optimiser for a network's inner matrices, which takes the rates that AdamW would."""
    return torch.optim.Muon(matrices, rate, weight_decay=decay, ns_steps=4, adjust_lr_fn="match_rms_adamw")


@dataclass(frozen=True)
class Schedule:
    """The settings of AdamW in `train_rows`."""

    epochs: int
    rate: float
    batch: int = 64
    decay: float = 0.01


def train_rows(
    module: nn.Module,
    rows: Sequence[Tensor],
    targets: Floats,
    loss: Loss,
    schedule: Schedule,
    seed: int,
    weights: Floats | None = None,
) -> None:
    """Fit a module to a target for each row, such as a distribution over the levels. `weights` scale the losses."""
    torch.manual_seed(seed)
    random, lengths = np.random.default_rng(seed), np.array([len(row) for row in rows])
    all_targets = torch.tensor(targets, dtype=torch.float32)
    all_weights = torch.ones(len(rows)) if weights is None else torch.tensor(weights, dtype=torch.float32)
    train(
        module,
        [batch for _ in range(schedule.epochs) for batch in batches(lengths, schedule.batch, random)],
        lambda batch: Batch((_padded(rows, batch),), (all_targets[batch], all_weights[batch])),
        lambda output, target, weight: (loss(output, target) * weight).sum() / schedule.batch,
        lambda: [torch.optim.AdamW(module.parameters(), schedule.rate, weight_decay=schedule.decay, fused=True)],
    )


@torch.no_grad()
def predict(module: nn.Module, rows: Sequence[Tensor]) -> Floats:
    """Return the module's output for each row. Figures for a model card come from the binary instead."""
    device = _device()
    module.to(device).eval()
    order = np.argsort([len(row) for row in rows], kind="stable")
    groups = np.array_split(order, math.ceil(len(rows) / PREDICTION_BATCH))
    with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda" and _has_bfloat16(device)):
        outputs = [module(*_moved([_padded(rows, batch)], device)).float() for batch in groups]
    module.cpu()
    return torch.cat(outputs).cpu().numpy()[np.argsort(order)]


def batches(lengths: Ints, size: int, random: np.random.Generator) -> list[Ints]:
    """Return batches of similar lengths. Length predicts the level, so noise keeps a batch from having only one."""
    order = np.argsort(np.log(lengths + 2) + random.uniform(0, 0.6, len(lengths)))
    return [order[start : start + size] for start in random.permutation(np.arange(0, len(order), size))]


def _padded(rows: Sequence[Tensor], batch: Ints) -> Tensor:
    return pad_sequence([rows[index] for index in batch], batch_first=True)


def _moved(values: Sequence[Any], device: torch.device) -> Sequence[Any]:
    """Copy the tensors among `values` to the device, without waiting for it."""
    if device.type == "cpu":
        return values
    return [
        value.contiguous().pin_memory().to(device, non_blocking=True) if isinstance(value, Tensor) else value
        for value in values
    ]


def _device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    # cuDNN's attention is several times slower when the length changes from batch to batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda")


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
