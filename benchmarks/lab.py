"""Training the Grammar lab's own presets, from the text of the grammar to the saved model."""

import threading
from itertools import product

from benchmarks.common import timed
from fidam_core.languages.presets import PRESETS
from fidam_core.training import lab


def run():
    for preset, net in product(("Arithmetic", "Toy English"), ("lstm", "transformer")):
        seconds, rounds = timed(list, lab.train(PRESETS[preset], net, 0, threading.Event()))
        scores = {name: f"{score:.2%}" for name, score in rounds[-1].scores.items()}
        yield {"preset": preset, "net": net, "seconds": seconds, **scores}
