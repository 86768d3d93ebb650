"""Word counts and sample text from public-domain books, and how one model spells those words."""

import gzip
import json
from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Floats, Ints
from fidam_core.models.protocol import Model
from fidam_core.once import once
from fidam_core.paths import ASSETS

BOOKS = ASSETS / "books" / "books.json.gz"
OPENS, SPACED, ATTACHED = range(3)  # a word opens its text, follows a space, or touches a word


@dataclass(frozen=True)
class Books:
    """The same letters with another spacing count as another word."""

    words: list[str]
    spacings: Ints
    counts: Floats  # (positions, words); the last row holds every later position
    sample: Ints  # sentences end to end, as word numbers; -1 stands for a rare word


@once(keep=1)
def books() -> Books:
    stored = json.loads(gzip.decompress(BOOKS.read_bytes()))
    arrays = (np.array(stored[name]) for name in ("spacings", "counts", "sample"))
    return Books(stored["words"], *arrays)


@once(keep=8)
def spellings(model: Model) -> list[tuple[int, ...]]:
    """Each book word's sub-words, in this model's vocabulary."""
    return [
        tuple(t.id for t in model.tokenize(" " * (spacing == SPACED) + word) if t.start is not None)
        for word, spacing in zip(books().words, books().spacings.tolist(), strict=True)
    ]
