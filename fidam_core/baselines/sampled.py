"""Interventional (equation 3) and observational (equation 2) baselines.

Every coalition uses the same random numbers. That cuts the variance of their differences, and
makes a coalition's replacements the same in every method and in the cell inspector.
"""

from fidam_core.baselines.removal import FixedReplacement, Removal, Replacement
from fidam_core.baselines.strings import StringSampler
from fidam_core.baselines.words import WordSampler
from fidam_core.models.alignment import Aligned


def unigram(aligned: Aligned, samples: int, seed: int) -> Removal:
    return FixedReplacement(aligned, _sampler(aligned, samples, seed).unigram())


def positional(aligned: Aligned, samples: int, seed: int) -> Removal:
    return FixedReplacement(aligned, _sampler(aligned, samples, seed).positional())


def joint(aligned: Aligned, samples: int, seed: int) -> Removal:
    return Replacement(aligned, _sampler(aligned, samples, seed).joint, samples)


def observational(aligned: Aligned, samples: int, seed: int) -> Removal:
    return Replacement(aligned, _sampler(aligned, samples, seed).observational, samples)


def _sampler(aligned: Aligned, samples: int, seed: int) -> StringSampler | WordSampler:
    return (StringSampler if aligned.model.language else WordSampler)(aligned, samples, seed)
