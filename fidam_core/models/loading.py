"""From what the user named to a loaded model."""

import os
from pathlib import Path
from typing import Any

from fidam_core import progress
from fidam_core.models import MODELS
from fidam_core.models.protocol import Adopted, Model
from fidam_core.models.small import WEIGHTS, load_small
from fidam_core.once import once


def load_model(model: Any) -> Model:
    """Accepts a built-in name, a folder, a Hub id, or an object that meets the protocol."""
    if not isinstance(model, str | os.PathLike):
        return model if isinstance(model, Model) else Adopted(model)
    if model in MODELS:
        return _built_in(model)
    name = str(model)
    folder = Path(os.path.expanduser(name))
    if name and os.path.isdir(folder):  # a folder that has been trained again is loaded again
        return _other(
            name, folder.resolve(), tuple(f.lstat().st_mtime_ns for f in folder.iterdir())
        )
    from fidam_core.downloads import fetch

    return _other(name, fetch(name), ())


@once(keep=len(MODELS))
def _built_in(name: str) -> Model:
    with progress.task(f"Loading {name}"):
        model: Model = MODELS[name].load()(name)
    return model


@once(keep=8)
def _other(name: str, folder: Path, _version: tuple[int, ...]) -> Model:
    with progress.task(f"Loading {name}"):
        if (folder / WEIGHTS).exists():
            return load_small(folder, name)
        from fidam_core.models.hub import load_folder  # transformers is slow to import

        return load_folder(folder, name)
