"""A linear model from a word's hashed character n-grams to the language that it is in.

The worker hashes words in the same way, in scorer/internal/lang/identify.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse, special

from readlevel_train.arrays import Floats
from readlevel_train.data.texts import tally

BITS = 15
LONGEST_NGRAM = 4
LONGEST_WORD = 24
STEP = 0.1
"""What a stored weight of 1 adds to the base-10 logarithm of a word's probability."""

RAREST = 1e-8
"""The frequency of a word in a language whose list lacks it."""
BORROWED = 3e-4
"""Any language may borrow a word at this share of its frequency elsewhere, which bounds what one word can prove."""
EPOCHS, BATCH, RATE, DECAY = 14, 8192, 0.35, 3e-4

_UNSEEN = re.compile("[\u0640\u00ad\u200b-\u200f\u0300-\u036f\u064b-\u065f\u0670]")


def words(text: str) -> list[str]:
    """Return the runs of letters in a text, in lower case and without the marks that compose with no letter."""
    runs = re.findall(r"[^\W\d_¹²³¼½¾]+", _UNSEEN.sub("", unicodedata.normalize("NFC", text)))
    folded = (unicodedata.normalize("NFKC", run).lower() for run in runs)
    return [word for word in folded if len(word.encode()) > 1]


def buckets(word: str) -> list[int]:
    """Hash a word's n-grams and the whole word with FNV-1a, with a space at either end and no letter thrice."""
    letters = [32, *map(ord, re.sub(r"(.)\1\1+", r"\1\1", word)[:LONGEST_WORD]), 32]
    hashes = []
    for start in range(len(letters) - 1):
        state = 2166136261
        for length, letter in enumerate(letters[start : start + LONGEST_NGRAM if start else None], 1):
            state = (state ^ letter) * 16777619 & 0xFFFFFFFF
            if length <= LONGEST_NGRAM or length == len(letters):
                hashes.append(state)
    return [(state * 2654435761 & 0xFFFFFFFF) >> (32 - BITS) for state in hashes]


def fit(vocabulary: Sequence[str], frequencies: Sequence[Mapping[str, float]], seed: int) -> bytes:
    """Return a signed byte for each bucket and each list of frequencies, bucket by bucket."""
    features = tally([buckets(word) for word in vocabulary], 1 << BITS)
    shares = np.array([[each.get(word, 0) for word in vocabulary] for each in frequencies], dtype=np.float32).T
    highest = shares.max(axis=1, keepdims=True)
    targets = shares + RAREST + BORROWED * highest
    weights = _adagrad(features, targets / targets.sum(axis=1, keepdims=True), highest**0.4, seed)
    weights -= np.median(weights, axis=1, keepdims=True)  # Only differences count, and zeros compress well.
    return bytes(np.clip(np.round(weights / math.log(10) / STEP), -127, 127).astype(np.int8))


def _adagrad(features: sparse.csr_array, targets: Floats, importance: Floats, seed: int) -> Floats:
    """Minimise the cross-entropy between the softmax of a word's weights and its targets."""
    random, importance = np.random.default_rng(seed), importance / importance.mean()
    weights = np.zeros((features.shape[1], targets.shape[1]), dtype=np.float32)
    squares = np.full_like(weights, 0.1)
    for _ in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(targets)), math.ceil(len(targets) / BATCH)):
            batch = features[rows]
            gradient = batch.T @ (importance[rows] * (special.softmax(batch @ weights, axis=1) - targets[rows]))
            squares += gradient**2
            weights -= RATE * gradient / np.sqrt(squares) + DECAY * weights
    return weights
