"""GraphSAGE over sentences and lemmas (Elchafei et al. 2025, section 3).

Messages pass between lemmas that occur together, and from lemmas to the sentences that hold them. None passes from a
sentence to a lemma, so the lemmas' states are computed once, and the exported graph holds only the sentence's side.
"""

import copy

import torch
from torch import Tensor, nn

from readlevel_train.data.vocabulary import UNKNOWN

WIDTH = 48
LAYERS = 4
DROPOUT = 0.1
EDGE_DROPOUT = 0.3
"""How often a node loses its edges in training. Most lemmas of the lexicon have no edges, and a new sentence has
no class or domain."""


class Sage(nn.Module):
    """One layer: a node's state and a summary of its neighbours', with a residual connection and a layer norm."""

    def __init__(self, summary: int) -> None:
        super().__init__()
        self.mix = nn.Linear(WIDTH + summary, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, states: Tensor, *neighbours: Tensor) -> Tensor:
        mixed: Tensor = self.norm(states + self.mix(torch.cat([states, *neighbours], -1)).relu())
        return mixed


class Lemmas(nn.Module):
    """Gives lemmas their states at the input of every layer, side by side.

    `features` has a row for each id. Common lemmas are hubs, numbered from 1, which have edges and learn a vector of
    their own. `hub_of` gives each id's hub or 0, `hubs` each hub's id, and `neighbours` each hub's hubs, padded with 0.
    """

    features: Tensor
    hub_of: Tensor
    hubs: Tensor
    neighbours: Tensor

    def __init__(self, features: Tensor, hub_of: Tensor, hubs: Tensor, neighbours: Tensor) -> None:
        super().__init__()
        for name, table in (("features", features), ("hub_of", hub_of), ("hubs", hubs), ("neighbours", neighbours)):
            self.register_buffer(name, table)
        self.project = nn.Linear(features.shape[1], WIDTH)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(hubs), WIDTH), freeze=False, padding_idx=0)
        self.layers = nn.ModuleList(Sage(WIDTH) for _ in range(LAYERS - 1))

    def forward(self, ids: Tensor) -> Tensor:
        wanted, places = ids.unique(return_inverse=True)
        nodes = torch.cat([self.hubs, wanted])
        hub = _drop_edges(self.hub_of[nodes], 0) if self.training else self.hub_of[nodes]
        states = [self.project(self.features[nodes]) + self.own(hub)]
        for layer in self.layers:
            messages = nn.functional.embedding_bag(self.neighbours, states[-1], mode="mean", padding_idx=0)
            states.append(layer(states[-1], nn.functional.embedding(hub, messages)))
        return nn.functional.embedding(places + len(self.hubs), torch.cat(states, -1))


class GraphNetwork(nn.Module):
    """Maps ids to logits, or to a score if it has one output.

    The columns are the lemma and its part of speech. In training, further columns may give the sentence's edges to
    nodes of metadata, such as its class and domain; `topics` is the number of their ids.
    """

    def __init__(self, lemmas: Lemmas, tags: int, topics: int, outputs: int) -> None:
        super().__init__()
        self.lemmas: nn.Module = lemmas
        self.tags = nn.Embedding(tags, WIDTH, padding_idx=0)
        self.topics = nn.Embedding(topics, WIDTH, padding_idx=UNKNOWN)
        nn.init.zeros_(self.topics.weight)
        self.project = nn.Linear(2 * WIDTH + 2, WIDTH)
        self.layers = nn.ModuleList(Sage(2 * WIDTH) for _ in range(LAYERS))
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs))

    def forward(self, ids: Tensor) -> Tensor:
        ids = ids.long()
        present = (ids[..., :1] > 0).float()
        length = present.sum(1).clamp(min=1)
        tags = self.tags(ids[..., 1]).sum(1)
        states = self.project(torch.cat([tags / length, (tags / 4).tanh(), length.log() - 2, 3 / length], -1))
        if self.training:
            states = states + self.topics(_drop_edges(ids[:, 0, 2:], UNKNOWN)).sum(1)
        lemmas = self.lemmas(ids[..., 0]).float()
        means, peaks = (lemmas * present).sum(1) / length, (lemmas - 1e4 * (1 - present)).amax(1)
        for layer, mean, peak in zip(self.layers, means.split(WIDTH, -1), peaks.split(WIDTH, -1), strict=True):
            states = layer(states, mean, peak)
        output: Tensor = self.head(states).float()
        return output if self.head[-1].out_features != 1 else 10 + 3 * output

    def precomputed(self, lemmas: int) -> "GraphNetwork":
        """Return a copy that looks the states of the first `lemmas` ids up in a table."""
        network = copy.deepcopy(self).eval()
        with torch.no_grad():
            network.lemmas = nn.Embedding.from_pretrained(network.lemmas(torch.arange(lemmas)))
        return network


def _drop_edges(ends: Tensor, missing: int) -> Tensor:
    return ends.masked_fill(torch.rand(ends.shape, device=ends.device) < EDGE_DROPOUT, missing)
