"""Moves the constant part of a BERT's states into its biases, which leaves less to round to 8 bits.

A few of the states' dimensions are tens of times as large as the rest for most tokens. They set a token's scale,
and magnify the rounding of the weights that they meet.
"""

import copy
from typing import Any

import torch

SAMPLE = (16, 32)
"""The sentences and tokens of the random text that the means are taken from."""


@torch.no_grad()
def centred(bert: Any) -> Any:
    """Return a BertModel with the same outputs, whose states inside have a mean near 0."""
    bert = copy.deepcopy(bert).eval()
    means = _means(bert)

    def centre(norm: Any, readers: list[Any], joined: Any) -> None:
        """`readers` multiply the states, and `joined` gives what the skip connection adds them to."""
        norm.bias -= means[norm]
        joined.bias += means[norm]
        for reader in readers:
            reader.bias += reader.weight @ means[norm]

    norm = bert.embeddings.LayerNorm
    for layer in bert.encoder.layer:
        attention, output = layer.attention.self, layer.attention.output
        centre(norm, [attention.query, attention.key, attention.value], output.dense)
        centre(output.LayerNorm, [layer.intermediate.dense], layer.output.dense)
        norm = layer.output.LayerNorm
    return bert


def _means(bert: Any) -> dict[Any, torch.Tensor]:
    """Return the mean output of each layer normalisation."""
    means: dict[Any, torch.Tensor] = {}
    for module in bert.modules():
        if isinstance(module, torch.nn.LayerNorm):
            module.register_forward_hook(lambda norm, _, states: means.update({norm: states.mean(dim=(0, 1))}))
    ids = torch.randint(bert.config.vocab_size, SAMPLE, generator=torch.Generator().manual_seed(0))
    bert(ids[:, : bert.config.max_position_embeddings].to(bert.device))
    return means
