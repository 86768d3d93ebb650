"""FIDAM Explorer: which words does a language model read together?

>>> import fidam_core as fidam
>>> fidam.explain("([])()", model="dyck-lstm").arr
1.0
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fidam_core.errors import InputError

if TYPE_CHECKING:
    from fidam_core.api import explain, interactions, ls_tree, predict
    from fidam_core.figures.export import save_figure
    from fidam_core.models.protocol import Model, Token
    from fidam_core.results.saved import from_json

__all__ = [
    "InputError",
    "Model",
    "Token",
    "explain",
    "from_json",
    "interactions",
    "ls_tree",
    "predict",
    "save_figure",
]
_HOMES = {
    "Model": "models.protocol",
    "Token": "models.protocol",
    "from_json": "results.saved",
    "save_figure": "figures.export",
}


def __getattr__(name: str) -> Any:
    """Each name loads on first use, so that `fidam --help` does not wait for numpy or torch."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
