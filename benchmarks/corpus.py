"""Peak memory and speed of `fidam run`, with exact SII on 10-symbol Dyck strings."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import dyck_strings


def run():
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            (corpus := Path(folder) / "strings.txt").write_text("\n".join(dyck_strings(10, count)))
            flags = ["--model", "dyck-lstm", "--output", Path(folder) / "results.jsonl"]
            start = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "fidam_core", "run", corpus, *flags],
                stdout=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            yield {
                "inputs": count,
                "seconds": time.perf_counter() - start,
                "peak GB": usage.ru_maxrss / 1e6,
            }
