"""`python -m benchmarks [NAME ...]`. With no name, every benchmark that needs no data folder."""

import sys
from importlib import import_module

USUAL = (
    "exact",
    "gradients",
    "estimates",
    "first_answer",
    "sizes",
    "page",
    "visitors",
    "corpus",
    "lab",
)
NAMES = (*USUAL, "soak", "sweep")

for name in sys.argv[1:] or USUAL:
    if name not in NAMES:
        sys.exit(f"Choose from: {', '.join(NAMES)}")
    module = import_module(f"benchmarks.{name}")
    print(f"\n## {name}\n\n{module.__doc__}\n")
    for number, row in enumerate(module.run()):
        if number == 0:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        cells = (
            f"{value:.3g}" if isinstance(value, float) else str(value) for value in row.values()
        )
        print("|", " | ".join(cells), "|", flush=True)
