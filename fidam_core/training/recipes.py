"""The size and rate of each formal-language net, and saving one once it is trained."""

import logging
from pathlib import Path
from typing import Any

from fidam_core.languages.builtin import LANGUAGES
from fidam_core.models import MODELS
from fidam_core.models.small import save_small
from fidam_core.tables import look_up
from fidam_core.training.formal import Recipe, Trainer

log = logging.getLogger(__name__)

_TRANSFORMER = {"width": 32, "layers": 2, "heads": 2}
_DEEPER = {"width": 32, "layers": 3, "heads": 4}
_PALINDROME_LSTM = Recipe("lstm", {"width": 16, "hidden": 96}, 0.008, corpus=5_000, rounds=400)

RECIPES = {
    "identity-lstm": Recipe("lstm", {"width": 4, "hidden": 20}, 0.01, corpus=4_000),
    "identity-transformer": Recipe(
        "transformer", _TRANSFORMER | {"width": 16}, 0.005, corpus=4_000
    ),
    "dyck-lstm": Recipe("lstm", {"width": 8, "hidden": 32}, 0.01, corpus=15_000),
    "dyck-transformer": Recipe("transformer", _DEEPER, 0.004, corpus=15_000),
    "dyck-shortcut-lstm": Recipe(
        "lstm", {"width": 4, "hidden": 20}, 0.01, 15_000, guessing=0, shortcut=True
    ),
    "palindrome-lstm": _PALINDROME_LSTM,
    "palindrome-transformer": Recipe("transformer", _TRANSFORMER, 0.004, corpus=5_000),
    "marked-palindrome-lstm": _PALINDROME_LSTM,
}
#: For a user's grammar.
LAB_RECIPES = {
    "lstm": Recipe("lstm", {"width": 16, "hidden": 48}, 0.01, rounds=100, drills=12),
    "transformer": Recipe("transformer", _DEEPER, 0.004, rounds=100, drills=12),
}


def train_formal(name: str, _data: Path | None, output: Path, seed: int = 0) -> dict[str, Any]:
    language = str(MODELS[name].language)
    trainer = _trained(Trainer(LANGUAGES[language], RECIPES[name], seed))
    return save_trained(trainer, output, f"fidam train {name} --seed {seed}", language=language)


def grammar_trainer(source: str, net: str, seed: int) -> Trainer:
    from fidam_core.languages.notation import read_language  # NLTK is slow to import

    return Trainer(read_language(source), look_up(LAB_RECIPES, net, "net"), seed)


def train_grammar(source: str, net: str, output: Path, seed: int = 0) -> dict[str, Any]:
    return save_grammar_model(_trained(grammar_trainer(source, net, seed)), source, output)


def save_grammar_model(trainer: Trainer, source: str, output: Path) -> dict[str, Any]:
    command = f"fidam train --grammar FILE --net {trainer.recipe.net} --seed {trainer.seed}"
    return save_trained(trainer, output, command, grammar=source)


def save_trained(trainer: Trainer, output: Path, command: str, **language: str) -> dict[str, Any]:
    return save_small(
        trainer.net,
        output,
        command,
        **language,
        net=trainer.recipe.net,
        sizes=trainer.recipe.sizes,
        strings={"train": sum(map(len, trainer.train)), "test": sum(map(len, trainer.test))},
        scores=trainer.scores(),
        rounds=len(trainer.curve),
    )


def _trained(trainer: Trainer) -> Trainer:
    for point in trainer.rounds():
        log.info("%(seconds)4.0f s: loss %(loss).4f, train %(train).4f, test %(test).4f", point)
    return trainer
