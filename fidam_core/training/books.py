"""Word counts and a sample of public-domain books, for the sampled baselines on English."""

import codecs
import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import spacy

from fidam_core.baselines.books import ATTACHED, BOOKS, OPENS, SPACED
from fidam_core.records import FORMAT
from fidam_core.text import tidy
from fidam_core.training.data import read_lines

WORDS, POSITIONS, SENTENCES = 9_000, 24, 6_000
#: The books are a century old. Any sentence with one of these is left out. ROT13 spares the reader.
SLURS = re.compile(
    codecs.decode(
        "avtt|avtf?#|arte|qnex(l|vr|rl)|pbbaf?#|pbby(vr|l)|puvaxf?#|puvanz[nr]a|qntb|jbcf?#|xvxr|"
        "furra(l|vrf)|lvqf?#|wrjrff|wrjf?#|wncf?#|fdhnjf?#|erqfxva|vawha|"
        "unysoerrq|unys-(oerrq|pnfgr)|zhynggb|bpgbebba|dhnqebba|cvpxnavaa|cvppnavaa|"
        "fnzob|t[vl]cf(l|vr)|uhaxl|uhaxvr|obuhax|cbynpx|ternfre|zvpxf?#|uhaf?#|obpur|xnssve|"
        "ubggragbg|fnintrf|fcvpx?f?#|jbtf?#|snttbg|sntf?#|dhrre|pevccyr|vzorpvyr|"
        "ergneq|zbeba|zvqtrg|juber|fyhg|ovgpu|pbybh?erq|zvfprtra",
        "rot13",
    )
    .replace("#", r"\b")
    .join([r"\b(", ")"]),
    re.IGNORECASE,
)


def count_books(_name: str, data: Path, output: Path, seed: int = 0) -> dict[str, Any]:
    lines = [tidy(line) for line in read_lines(data, "text/book-sentences.txt.gz")]
    kept = [line for line in lines if not SLURS.search(line)]
    sentences = [
        [
            (w.text, OPENS if w.i == 0 else SPACED if doc[w.i - 1].whitespace_ else ATTACHED)
            for w in doc
        ]
        for doc in spacy.blank("en").tokenizer.pipe(kept)
    ]
    common = Counter(word for sentence in sentences for word in sentence).most_common(WORDS)
    numbers = {word: number for number, (word, _) in enumerate(common)}
    counts = [[0] * len(numbers) for _ in range(POSITIONS)]
    for sentence in sentences:
        for position, word in enumerate(sentence):
            if word in numbers:
                counts[min(position, POSITIONS - 1)][numbers[word]] += 1
    sample = random.Random(seed).sample(sentences, min(SENTENCES, len(sentences)))
    card = {
        "format": FORMAT,
        "command": f"fidam train books --data DATA --seed {seed}",
        "scores": {"sentences_counted": len(kept), "sentences_left_out": len(lines) - len(kept)},
    }
    stored = card | {
        "words": [text for text, _ in numbers],
        "spacings": [spacing for _, spacing in numbers],
        "counts": counts,
        "sample": [numbers.get(word, -1) for sentence in sample for word in sentence],
    }
    output.mkdir(parents=True, exist_ok=True)
    (output / BOOKS.name).write_bytes(
        gzip.compress(json.dumps(stored, separators=(",", ":")).encode(), mtime=0)
    )
    return card
