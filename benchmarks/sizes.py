"""Seconds to the first result / to the last, with `sentiment`. A ~ is projected from progress."""

import time
from functools import partial

import fidam_core as fidam
from benchmarks.common import timed
from fidam_core.api import explanations
from fidam_core.baselines import BASELINES
from fidam_core.examples import SENTENCES
from fidam_core.jobs import Job
from fidam_core.methods import METHODS, ls_tree
from fidam_core.models import MODELS, running
from fidam_core.options import TREES, Options
from fidam_core.paths import EXAMPLES

PATIENCE = 1.5  # seconds after the first result
WORDS = SENTENCES["A whole review"][0].replace(".", "").replace(",", "").split() * 2


def watch(work):
    running.forget()
    start, job = time.perf_counter(), Job(work)
    job.answered.wait()
    first, total = time.perf_counter() - start, None
    if not job.finished.wait(PATIENCE):
        task = next(iter(job.tasks), None)
        total = (
            f"~{(time.perf_counter() - start) / task.fraction:.0f}"
            if task and task.fraction
            else "more"
        )
    total = total or f"{time.perf_counter() - start:.1f}"
    job.cancel()
    job.finished.wait()
    assert not job.error, job.error
    return f"{first:.1f} / {total}"


def run():
    fidam.ls_tree("Warm up.", baseline="observational")
    jobs = {
        name: partial(explanations, model="sentiment", options=Options(name)) for name in METHODS
    }
    for name, row in BASELINES.items():
        if name != "mask" and not row.why_not(MODELS["sentiment"].offers):
            jobs[f"sii, {name}"] = partial(
                explanations, model="sentiment", options=Options(baseline=name)
            )
    jobs |= {
        f"{tree} tree": lambda text, tree=tree: [fidam.ls_tree(text, tree=tree)] for tree in TREES
    }
    for name, job in jobs.items():
        yield {"work": name} | {
            f"{n} words": watch(partial(job, " ".join(WORDS[:n]))) for n in (5, 20, 60)
        }

    lines = [
        (EXAMPLES / "reviews.txt").read_text(),
        *(row.split("\t")[0] for row in (EXAMPLES / "while.tsv").read_text().splitlines()[1:]),
    ]
    seconds, tree = timed(fidam.ls_tree, " ".join(" ".join(lines).split()[:500]))
    forest = [
        (ls_tree.membership(nodes, words), tree.values[[n.words[0] for n in nodes]])
        for words, nodes in ls_tree.tree_nodes(tree.example, "constituency")
    ]
    scoring = timed(lambda: [ls_tree.fit(*problem) for problem in forest])[0]
    yield {
        "work": f"a review of {len(tree.words)} words",
        "all": f"{seconds:.1f} s",
        "scoring": f"scoring alone {scoring:.3f} s",
        "": "",
    }
