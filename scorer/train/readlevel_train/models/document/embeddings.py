"""Gives sentences and words their vectors, from a Hugging Face encoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import transformers
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from readlevel_train import export
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Part
from readlevel_train.data.texts import VARIANT, Sentence, tally
from readlevel_train.data.vocabulary import PADDING, UNKNOWN, Vocabulary
from readlevel_train.errors import InputError
from readlevel_train.models.bert import bert_export

log = logging.getLogger(__name__)

GRAPH = "embedding"
BATCH_TOKENS = 4096
STUDENT_WORDS, STUDENT_WIDTH, STUDENT_SENTENCES = 30_000, 128, 4000


@dataclass(frozen=True)
class Embedding:
    vectors: Floats
    """Each sentence's vector."""
    part: Part


class Encoder:
    def __init__(self, name: str) -> None:
        self.name = name
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self.model = transformers.AutoModel.from_pretrained(name).eval()
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"the encoder {name} did not load ({cause}); give --encoder a model or a folder") from None

    def embed(self, texts: Sequence[str]) -> Floats:
        """Return the mean of the last states of each text."""
        longest = min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings - 2)
        ids = self.tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"]
        lengths = np.array([len(row) for row in ids])
        vectors = np.zeros((len(ids), self.model.config.hidden_size), dtype=np.float32)
        with torch.inference_mode(), torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            for length in np.unique(lengths):
                rows = np.flatnonzero(lengths == length)
                for batch in np.array_split(rows, 1 + len(rows) * length // BATCH_TOKENS):
                    states = self.model(torch.tensor([ids[row] for row in batch])).last_hidden_state
                    vectors[batch] = states.float().mean(dim=1).numpy()
        return vectors

    def word_embeddings(self, words: Sequence[str], width: int) -> Floats:
        """Return the principal components of words' input embeddings, which reflect how common and formal each is."""
        table = self.model.get_input_embeddings().weight.detach().numpy()
        pieces = self.tokenizer([" " + word for word in words], add_special_tokens=False)["input_ids"]
        return principal_components(normalize(tally(pieces, len(table)), "l1") @ table, width)

    def words(self) -> list[str]:
        """Return the words in lower case that the tokenizer keeps whole."""
        entries = {str(self.tokenizer.decode([number])).strip() for number in range(len(self.tokenizer))}
        return sorted(w for w in entries if w.isalpha() and w.islower() and len(self.tokenizer.tokenize(" " + w)) == 1)


def embedding(encoder: Encoder, sentences: Sequence[Sentence]) -> Embedding:
    """Embed sentences with the encoder if the worker can serve it, and else with word vectors distilled from it."""
    try:
        exported = bert_export.mean_pooled(encoder.model, encoder.tokenizer, GRAPH)
    except InputError as refusal:
        log.info("the encoder is distilled into a table of word vectors, since %s", str(refusal).partition(";")[0])
        return _student(encoder, sentences)
    entry = {"graph": GRAPH, "input": {"variant": "raw", "tokenizer": exported.tokenizer}}
    part = Part({"classifier": {"embedding": entry}}, {GRAPH: exported.graph}, exported.files)
    return Embedding(encoder.embed([sentence.raw for sentence in sentences]), part)


def _student(teacher: Encoder, sentences: Sequence[Sentence]) -> Embedding:
    """Fit word vectors whose mean over a sentence approximates the teacher's vector of that sentence."""
    vocabulary = Vocabulary.of((form for each in sentences for form in each.columns["form"]), 2, STUDENT_WORDS)
    shares = normalize(tally([vocabulary.ids(each.columns["form"]) for each in sentences], len(vocabulary)), "l1")
    sample = np.random.default_rng(0).permutation(len(sentences))[:STUDENT_SENTENCES]
    targets = teacher.embed([sentences[index].raw for index in sample])
    directions = _principal_axes(targets - targets.mean(axis=0), STUDENT_WIDTH)
    table = np.zeros((len(vocabulary), directions.shape[1]), dtype=np.float32)
    words = teacher.embed(vocabulary.entries) @ directions
    table[UNKNOWN + 1 :] = words - words.mean(axis=0)
    table += (
        Ridge(0.02, solver="cholesky")
        .fit(shares[sample].toarray(), targets @ directions - shares[sample] @ table)
        .coef_.T
    )
    graph = export.to_onnx(_Mean(table), columns=1)
    file, forms = f"{GRAPH}.onnx", f"{GRAPH}-forms.txt.gz"
    entry = {"graph": GRAPH, "input": {"variant": VARIANT, "vocabularies": [{"column": "form", "file": forms}]}}
    part = Part(
        {"classifier": {"embedding": entry}},
        {GRAPH: {"file": file, "columns": 1, "outputs": table.shape[1], "window": 512}},
        {file: graph.SerializeToString(), forms: vocabulary.file()},
    )
    return Embedding(shares @ table, part)


def principal_components(vectors: Floats, width: int) -> Floats:
    """Centre vectors, bring them to unit length and keep their first principal components."""
    units = normalize(vectors - vectors.mean(axis=0))
    components: Floats = units @ _principal_axes(units, width)
    return components


def _principal_axes(centred: Floats, width: int) -> Floats:
    """Return the principal axes as columns."""
    return np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width]


class _Mean(torch.nn.Module):
    def __init__(self, table: Floats) -> None:
        super().__init__()
        self.table = torch.nn.Embedding.from_pretrained(torch.tensor(table))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        present = (ids != PADDING).float()
        mean: torch.Tensor = (self.table(ids[..., 0]) * present).sum(dim=1) / present.sum(dim=1).clamp(min=1)
        return mean
