"""Fetching a Hub model on first use. After that, nothing touches the network."""

import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import tqdm, validate_repo_id

from fidam_core import progress
from fidam_core.errors import InputError

SETTINGS = ("config.json", "tokenizer*", "special_tokens_map.json", "added_tokens.json")
VOCABULARIES = ("vocab*", "merges.txt", "*.model")
#: In order of preference. The last file of each is fetched last, so it marks a whole download.
WEIGHTS = (
    ("model.safetensors",),
    ("model-*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model.bin",),
)


def cached(repo: str) -> Path | None:
    """The model's folder, if all of it has been downloaded."""
    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise InputError(
            f"“{repo}” is not a built-in model, a folder or a Hub id such as owner/name."
        ) from error
    found = (try_to_load_from_cache(repo, files[-1]) for files in WEIGHTS)
    return next((Path(path).parent for path in found if isinstance(path, str)), None)


def fetch(repo: str) -> Path:
    if folder := cached(repo):
        return folder
    try:
        with progress.idle():
            return _download(repo)
    except InputError:
        raise
    except RepositoryNotFoundError as error:
        raise InputError(f"The Hub has no public model “{repo}”. Check the spelling.") from error
    except Exception as error:  # the Hub client lets many kinds of network error through
        raise InputError(
            f"“{repo}” could not be downloaded ({type(error).__name__}). Check its spelling and "
            "the network, and try again. Formal languages and the sst models need no download."
        ) from error


def _download(repo: str) -> Path:
    listing = HfApi().model_info(repo, files_metadata=True, timeout=20).siblings or []
    sizes = {file.rfilename: file.size or 0 for file in listing if "/" not in file.rfilename}
    weights = next((patterns for patterns in WEIGHTS if patterns[-1] in sizes), None)
    if weights is None:
        raise InputError(f"“{repo}” has no PyTorch weights. Choose another model.")
    patterns = (*SETTINGS, *VOCABULARIES, *weights)
    files = [name for pattern in patterns for name in fnmatch.filter(sizes, pattern)]
    total = sum(sizes[name] for name in files)
    with progress.task(f"Downloading {repo} ({total / 1e6:,.0f} MB)", total) as task:

        class Bar(tqdm):
            def update(self, n: float | None = 1) -> Any:
                task.done += n or 0
                return super().update(n)

        paths = [hf_hub_download(repo, name, tqdm_class=Bar) for name in files]
    return Path(paths[-1]).parent
