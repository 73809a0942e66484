"""Fine-tunes a Hugging Face BERT, as the BAREC paper does."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from readlevel_train.bundle import Part
from readlevel_train.data.barec import Columns
from readlevel_train.errors import InputError
from readlevel_train.models.bert import bert_export
from readlevel_train.models.sentence.model import WINDOW, Examples
from readlevel_train.training import Schedule

SCHEDULE = Schedule(epochs=6, rate=5e-5)
MIDDLE_LEVEL = 10.0


class Classifier(nn.Module):
    """Reads token ids plus one, since 0 is padding."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor) -> Tensor:
        tokens = ids[..., 0].long()
        logits: Tensor = self.model(input_ids=(tokens - 1).clamp(min=0), attention_mask=tokens > 0).logits.float()
        return logits + MIDDLE_LEVEL if logits.shape[-1] == 1 else logits


class EncoderModel:
    def __init__(self, source: str, variant: str, outputs: int) -> None:
        """Load a model by its name on the Hugging Face Hub, or from a folder."""
        if variant == "morph":
            raise InputError("a BERT cannot read the morph variant; give --variant word, lex, d3tok or d3lex")
        try:
            config, self._tokenizer = AutoConfig.from_pretrained(source), AutoTokenizer.from_pretrained(source)
        except (OSError, ValueError) as error:
            raise InputError(f"--model {source} is not small, graph or a model that loads: {error}") from None
        bert_export.check(config, self._tokenizer)
        self._model = AutoModelForSequenceClassification.from_pretrained(
            source, num_labels=outputs, ignore_mismatched_sizes=True, dtype=torch.float32
        )
        self._variant, self._window = variant, min(WINDOW, config.max_position_embeddings)
        self.module: nn.Module = Classifier(self._model)
        self.schedule = SCHEDULE

    def rows(self, columns: Sequence[Columns]) -> list[Tensor]:
        texts = [" ".join(sentence["text"]) for sentence in columns]
        encoded = self._tokenizer(texts, truncation=True, max_length=self._window)["input_ids"]
        return [torch.tensor(ids)[:, None] + 1 for ids in encoded]

    def training_rows(self, examples: Examples) -> list[Tensor]:
        return self.rows(examples.columns)

    def export(self, name: str) -> Part:
        self._tokenizer.backend_tokenizer.no_truncation()
        exported = bert_export.classifier(self._model, self._tokenizer, name, offset=MIDDLE_LEVEL)
        return exported.member(self._variant)
