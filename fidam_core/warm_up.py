"""Loading what the Sentence page needs while the user is still reading Start."""

import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from fidam_core import progress
from fidam_core.jobs import Job
from fidam_core.models import DEFAULT_MODEL, MODELS

PAUSE = 2  # seconds, for the browser to finish drawing
LIBRARIES = (
    "scipy.stats",
    "sklearn.metrics",
    "spacy",
    "nltk",
    "transformers.modeling_utils",
    "benepar",
)


@cache
def warm_up() -> Job[None]:
    """Once for the server. It gives way to every other job, and downloads nothing."""
    return Job(_steps, priority=-1)


def _steps() -> Iterator[None]:
    with progress.idle():
        time.sleep(PAUSE)
    for library in LIBRARIES:
        import_module(library)
        yield
    from fidam_core.downloads import cached
    from fidam_core.models.loading import load_model
    from fidam_core.parsing import constituency, dependency

    constituency.load(None)
    yield
    if dependency.on_disk():
        dependency.pipeline(dependency.DEFAULT)
        yield
    if cached(str(MODELS[DEFAULT_MODEL].hub)):
        load_model(DEFAULT_MODEL)
