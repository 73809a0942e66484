"""Times BERT-base in PyTorch at its best: ready batches sorted by length, the best size and attention, every core.

The weights are random. The vocabulary is fitted to the sentences, as large as AraBERT's, so that they are as short in
tokens as a language's own BERT would have them. It prints JSON, with a timing for each precision.
"""

import argparse
import json
import os
import random
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import BertWordPieceTokenizer
from torch.ao.quantization import quantize_dynamic
from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

VOCABULARY = 64_000
Sentence = tuple[list[int], int]  # its ids and its number of words


@dataclass
class Timing:
    attention: str
    batch: int
    sentences: int = 0
    words: int = 0
    tokens: int = 0
    seconds: float = 0.0

    def rate(self) -> float:
        return self.tokens / self.seconds


def make(text: Path, folder: Path) -> tuple[BertForSequenceClassification, list[Sentence]]:
    """Save a model with its tokenizer, and return it with the sentences in rising length."""
    fitted = BertWordPieceTokenizer(lowercase=False, strip_accents=True)
    fitted.train([str(text)], vocab_size=VOCABULARY, show_progress=False)
    folder.mkdir()
    # Made from a vocabulary, a tokenizer also adds [CLS] and [SEP].
    fitted = BertWordPieceTokenizer(fitted.get_vocab(), lowercase=False, strip_accents=True)
    fitted.save(str(folder / "tokenizer.json"))
    special = {f"{name}_token": f"[{name.upper()}]" for name in ("unk", "cls", "sep", "pad", "mask")}
    PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), **special).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(vocab_size=fitted.get_vocab_size())
    config.num_labels = 19
    model = BertForSequenceClassification(config).eval()
    model.save_pretrained(folder)
    lines = text.read_text(encoding="utf-8").split("\n")[:100_000]
    sentences = [(each.ids, len(line.split())) for each, line in zip(fitted.encode_batch(lines), lines, strict=True)]
    return model, sorted(sentences, key=lambda sentence: len(sentence[0]))


def precisions(model: torch.nn.Module, device: str) -> Iterator[tuple[str, Any]]:
    """Yield the model in each precision, first in the one that is usual on the device."""
    if device == "cpu":
        yield "float32", model
        yield "dynamic int8", quantize_dynamic(model, {torch.nn.Linear})
    else:
        yield "float16", model.to(device, torch.float16)
    yield "bfloat16", model.to(device, torch.bfloat16)


@torch.inference_mode()
def measure(model: Any, sentences: list[Sentence], attention: str, size: int, seconds: float) -> Timing:
    """Run batches of neighbours in length, drawn at random. Only the model's own time counts."""
    model.set_attn_implementation(attention)
    timing = Timing(attention, size)
    draw, warm = random.Random(0), False
    while timing.seconds < seconds:
        first = draw.randrange(max(len(sentences) - size, 1))
        batch = sentences[first : first + size]
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
        start = time.perf_counter()
        ids = ids.to(model.device)
        model(input_ids=ids, attention_mask=ids != 0).logits.argmax(-1).cpu()
        if warm:
            timing.seconds += time.perf_counter() - start
            timing.sentences += len(batch)
            timing.words += sum(words for _, words in batch)
            timing.tokens += sum(len(ids) for ids, _ in batch)
        warm = True
    return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("folder", type=Path, help="where the model is saved")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seconds", type=float, default=3)
    args = parser.parse_args()
    torch.set_num_threads(os.cpu_count() or 1)
    # cuDNN's attention makes a new plan for each shape of batch, which takes longer than the batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    model, sentences = make(args.text, args.folder)
    sizes = (8, 16, 32, 64) if args.device == "cpu" else (256, 512, 1024, 2048)
    timings = []
    for precision, cast in precisions(model, args.device):
        best = max((measure(cast, sentences, "sdpa", size, args.seconds / 4) for size in sizes), key=Timing.rate)
        best = max(best, measure(cast, sentences, "eager", best.batch, args.seconds / 4), key=Timing.rate)
        timing = measure(cast, sentences, best.attention, best.batch, 2 * args.seconds)
        timings.append({"precision": precision} | asdict(timing))
    print(json.dumps(timings))


if __name__ == "__main__":
    main()
