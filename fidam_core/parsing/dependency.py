"""Words, sentences and dependency trees from spaCy."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

from fidam_core import progress
from fidam_core.errors import InputError
from fidam_core.example import ROOT, Example, head_links
from fidam_core.once import once

DEFAULT = "en_core_web_sm"


def parse_dependencies(text: str, name: str = DEFAULT) -> Example:
    nlp = pipeline(name)
    doc = nlp(text)
    heads = tuple(ROOT if word.head.i == word.i else word.head.i for word in doc)
    return Example(
        text=text,
        spans=tuple((word.idx, word.idx + len(word)) for word in doc),
        tags=tuple(word.tag_ for word in doc),
        heads=heads,
        relations=tuple(word.dep_.lower() for word in doc),
        links=head_links(heads),
        link_source=f"spaCy {nlp.meta['lang']}_{nlp.meta['name']} {nlp.meta['version']}",
        starts=tuple(sentence.start for sentence in doc.sents),
    )


@once(keep=2)
def pipeline(name: str) -> Any:
    with progress.task("Loading spaCy"):
        import spacy  # slow to import

    source = _fetched() if name == DEFAULT and not spacy.util.is_package(name) else name
    try:
        if not (spacy.util.is_package(str(source)) or os.path.isdir(source)):
            raise OSError
        nlp = spacy.load(source, exclude=["ner", "lemmatizer"])
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f"“{name}” is not a spaCy or benepar model here. Install it, or name its folder."
        ) from error
    if not nlp.has_pipe("parser"):
        raise InputError(f"The spaCy model “{name}” has no dependency parser. Choose another.")
    return nlp


def on_disk() -> bool:
    return bool(find_spec(DEFAULT)) or _home().exists()


def _home() -> Path:
    return platformdirs.user_data_path("fidam-explorer") / DEFAULT


def _fetched() -> Path:
    """The default model in the user's data folder, where it is put on first use."""
    home = _home()
    if not home.exists():
        home.parent.mkdir(parents=True, exist_ok=True)
        with (
            progress.task(f"Downloading spaCy's {DEFAULT} (13 MB)"),
            progress.idle(),
            tempfile.TemporaryDirectory(dir=home.parent) as scratch,
        ):
            target = Path(scratch) / "model"
            done = subprocess.run(_installer(target), capture_output=True, check=False)
            found = next(target.rglob("config.cfg"), None)
            if done.returncode or found is None:
                raise InputError(
                    f"spaCy's {DEFAULT} could not be downloaded. Check the network and try again, "
                    "or name a spaCy model's folder as the parser. Formal languages need no "
                    "download."
                )
            if not home.exists():
                found.parent.rename(home)
    return home


def _installer(target: Path) -> list[str]:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        return [sys.executable, "-m", "spacy", "download", DEFAULT, "--target", str(target)]
    channel = ["--override-channels", "-c", "conda-forge"]
    package = f"spacy-model-{DEFAULT}=3.8"
    return [conda, "create", "-y", "-q", "-p", str(target), *channel, "--no-deps", package]
