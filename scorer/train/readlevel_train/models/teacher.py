"""A Hugging Face encoder of any kind with a level classifier on top. It labels text, and is never served."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from readlevel_train.errors import InputError

WINDOW = 128
"""Longer sentences are truncated to this many tokens."""
DROPOUT = 0.1


class Teacher(nn.Module):
    """Maps rows to logits through the mean of the encoder's last states. A row holds token ids plus one."""

    def __init__(self, source: str, levels: int) -> None:
        """Load an encoder by its name on the Hugging Face Hub, or from a folder."""
        super().__init__()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            self.encoder = AutoModel.from_pretrained(source, dtype=torch.float32, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot load {source} ({cause}); give --model a Hugging Face name or folder") from None
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(self.encoder.config.hidden_size, levels))

    def rows(self, texts: Sequence[str]) -> list[Tensor]:
        # RoBERTa's positions start at 2.
        window = min(WINDOW, getattr(self.encoder.config, "max_position_embeddings", WINDOW + 2) - 2)
        encoded = self._tokenizer(list(texts), truncation=True, max_length=window)["input_ids"]
        return [torch.tensor(ids, dtype=torch.int32)[:, None] + 1 for ids in encoded]

    def forward(self, ids: Tensor) -> Tensor:
        present = ids[..., 0] > 0
        tokens = torch.where(present, ids[..., 0].long() - 1, self._tokenizer.pad_token_id or 0)
        states = self.encoder(input_ids=tokens, attention_mask=present.long()).last_hidden_state
        mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True).clamp(min=1)
        logits: Tensor = self.head(mean)
        return logits
