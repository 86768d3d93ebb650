"""Inputs and tools that the benchmarks share. No setting was tuned on these inputs."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import platformdirs
import psutil

from fidam_core import pipeline
from fidam_core.baselines import default_baseline
from fidam_core.languages.builtin import DYCK
from fidam_core.models import running
from fidam_core.options import Options

SENTENCES = {
    "sentiment": [
        "It has no great ideas, but it is never boring",
        "The ending almost ruins what was a smart and tender story.",
        "Few films this year have been less fun to sit through.",
        "A clever idea is wasted on people we never care about.",
        "You will not laugh much, but you may well shed tears",
        "Despite its flaws, this is not a film that you will forget.",
    ],
    "acceptability": [
        "The letters that she wrote to him was never sent.",
        "The man who owns the dogs has not been here today.",
        "I do not know who the girl in the red coat were.",
    ],
}
#: A Python with benchmarks/requirements.txt installed. ProxySHAP needs Python 3.12.
PEER = os.environ.get("PEER_PYTHON", ".venv/peer/bin/python")


def dyck_strings(length, count):
    return [DYCK.write(row) for row in DYCK.generate(length, count, np.random.default_rng(2023))]


def game_of(text, name):
    model = pipeline.aimed_model(name, Options())
    return pipeline.read(text, model, Options()).game(
        Options(baseline=default_baseline(model.offers))
    )


def truth(text, name):
    """A file with every coalition's value. It takes minutes, so it is kept between runs."""
    game = game_of(text, name)
    key = hashlib.sha256(f"{name} {game.model.revision} {text}".encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("fidam-explorer", ensure_exists=True) / f"truth-{key}.npy"
    if not path.exists():
        np.save(path, game.table()[:, 0])
    return path


def table_game(table):
    return lambda kept: table[kept @ 2 ** np.arange(kept.shape[1])]


def timed(call, *arguments, **settings):
    """Seconds, from an empty cache, and the result."""
    running.forget()
    start = time.perf_counter()
    result = call(*arguments, **settings)
    return time.perf_counter() - start, result


def relative_error(found, exact):
    return float(np.linalg.norm(np.asarray(found) - exact) / np.linalg.norm(exact))


def ask_peer(requests):
    """shapiq's matrix and seconds for each (table, estimator, index, budget, seed)."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "exchange.json"
        path.write_text(json.dumps(requests, default=str))
        subprocess.run(
            [PEER, Path(__file__).with_name("peer.py"), path], check=True, stdout=subprocess.DEVNULL
        )
        return json.loads(path.read_text())


def peak_gigabytes(*arguments):
    """Of a fresh Python. The system's own count would start from this process's size."""
    with psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, gigabytes(process.pid))
            time.sleep(0.01)
    assert process.returncode == 0
    return peak


def gigabytes(pid):
    return psutil.Process(pid).memory_info().rss / 1e9
