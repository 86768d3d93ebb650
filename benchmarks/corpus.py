"""Peak memory and speed of `fidam run`, with exact SII on 10-symbol Dyck strings."""

import tempfile
import time
from pathlib import Path

from benchmarks.common import dyck_strings, peak_gigabytes


def run():
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            (corpus := Path(folder) / "strings.txt").write_text("\n".join(dyck_strings(10, count)))
            flags = ["--model", "dyck-lstm", "--output", Path(folder) / "results.jsonl"]
            start = time.perf_counter()
            peak = peak_gigabytes("-m", "fidam_core", "run", corpus, *flags)
            yield {"inputs": count, "seconds": time.perf_counter() - start, "peak GB": peak}
