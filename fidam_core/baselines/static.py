"""Static baselines (equation 1): a removed word always becomes the same thing."""

import numpy as np

from fidam_core.baselines.removal import Deletion, Fill, FixedReplacement, Removal
from fidam_core.baselines.strings import language_of, symbols
from fidam_core.models.alignment import Aligned
from fidam_core.models.running import ZERO


def zero(aligned: Aligned, _samples: int, _seed: int) -> Removal:
    return _token(aligned, ZERO, "\u2205")


def pad(aligned: Aligned, _samples: int, _seed: int) -> Removal:
    return _token(aligned, aligned.model.pad_id, "[pad]")


def mask(aligned: Aligned, _samples: int, _seed: int) -> Removal:
    return _token(aligned, aligned.model.mask_id, "[mask]")


def delete(aligned: Aligned, _samples: int, _seed: int) -> Removal:
    return Deletion(aligned)


def mapped(aligned: Aligned, _samples: int, _seed: int) -> Removal:
    language = language_of(aligned)
    image = np.array([language.alphabet.index(language.mapping[s]) for s in language.alphabet])
    return FixedReplacement(aligned, symbols(aligned, image[aligned.ids][None]))


def _token(aligned: Aligned, token: int | None, name: str) -> Removal:
    ids = np.full((1, len(aligned.ids)), token)
    return FixedReplacement(aligned, Fill(ids, np.zeros((1, aligned.n), dtype=np.int64), [name]))
