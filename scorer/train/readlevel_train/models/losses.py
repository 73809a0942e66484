"""Losses over levels. `LOSSES` names the five of the BAREC paper (Elmadani, Habash and Taha-Thomure 2025, section 5.4).

Each takes a model's outputs and a target distribution over the levels, both [batch, levels], and gives a loss for each
row. A gold level is a one-hot target; a teacher's is a soft one. Regression has one output, a level.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from readlevel_train.arrays import Floats, Ints

Loss = Callable[[Tensor, Tensor], Tensor]

ORDINAL_ALPHA = 1.5
SOFT_BETA = 2.0
SQUARED_ERROR_WEIGHT = 0.2


def one_hot(gold: Ints, levels: int) -> Floats:
    return np.eye(levels, dtype=np.float32)[gold - 1]


def expected_level(probabilities: Tensor) -> Tensor:
    return (probabilities * torch.arange(1, probabilities.shape[-1] + 1, device=probabilities.device)).sum(-1)


def cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return -(target * logits.log_softmax(-1)).sum(-1)


def regression(level: Tensor, target: Tensor) -> Tensor:
    return (level[:, 0] - expected_level(target)) ** 2


def cross_entropy_and_squared_error(logits: Tensor, target: Tensor) -> Tensor:
    """Cut points are applied to the expected level, so its error is added to the cross-entropy."""
    squared_error = regression(expected_level(logits.softmax(-1))[:, None], target)
    return cross_entropy(logits, target) + SQUARED_ERROR_WEIGHT * squared_error


def ordinal_log_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Castagnos et al. 2022: each wrong level's probability costs by its distance."""
    log_not = (1 - logits.softmax(-1)).clamp(min=1e-6).log()
    return -(log_not * (target @ _distances(target) ** ORDINAL_ALPHA)).sum(-1)


def soft_labels(logits: Tensor, target: Tensor) -> Tensor:
    """Bertinetto et al. 2020: cross-entropy against a target that fades with distance."""
    return cross_entropy(logits, target @ (-SOFT_BETA * _distances(target)).softmax(-1))


def earth_mover(logits: Tensor, target: Tensor) -> Tensor:
    """Hou et al. 2017: the squared distance between the cumulative distributions."""
    return ((logits.softmax(-1) - target).cumsum(-1) ** 2).sum(-1)


def _distances(target: Tensor) -> Tensor:
    levels = torch.arange(float(target.shape[-1]), device=target.device)
    return (levels[:, None] - levels).abs()


LOSSES: dict[str, Loss] = {
    "ce": cross_entropy,
    "regression": regression,
    "oll": ordinal_log_loss,
    "soft": soft_labels,
    "emd": earth_mover,
}


def outputs(loss: Loss, levels: int) -> int:
    """Return how many outputs a model needs for a loss."""
    return 1 if loss is regression else levels
