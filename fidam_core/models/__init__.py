"""The table of built-in models. Any Hub id or folder, or a `protocol.Model`, also works."""

from dataclasses import dataclass

from fidam_core.tables import Row

FORMAL = frozenset({"grammar", "mapping", "curvature"})
MASKED = frozenset({"mask", "pad", "curvature"})
SMOOTH = frozenset({"curvature"})
VERDICTS = ("ill-formed", "well-formed")


@dataclass(frozen=True)
class BuiltIn(Row):
    offers: frozenset[str] = SMOOTH
    labels: tuple[str, ...] = ("negative", "positive")  # none for a next-word model
    language: str | None = None  # the formal language that it reads, if not English
    hub: str | None = None  # what it downloads on first use


def _formal(label: str, language: str, explanation: str) -> BuiltIn:
    code = "models.small:load_shipped"
    return BuiltIn(label, explanation, code, offers=FORMAL, labels=VERDICTS, language=language)


_SAME = "Are the first two symbols the same?"
_NESTED = "Are two kinds of bracket well nested?"
_MIRRORED = "Does the second half mirror the first, in capitals?"

MODELS: dict[str, BuiltIn] = {
    "sentiment": BuiltIn(
        "Sentiment (DistilBERT)",
        "Is a film review positive or negative? Trained on SST-2.",
        "models.hub:load_built_in",
        offers=MASKED,
        hub="distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    ),
    "acceptability": BuiltIn(
        "Acceptability (RoBERTa)",
        "Is a sentence grammatical? RoBERTa-base with an adapter trained on CoLA.",
        "models.hub:load_adapted",
        offers=MASKED,
        labels=("unacceptable", "acceptable"),
        hub="FacebookAI/roberta-base",
    ),
    "gpt2": BuiltIn(
        "Next word (GPT-2)",
        "Which of two words comes next? Give a target and a foil.",
        "models.hub:load_built_in",
        labels=(),
        hub="openai-community/gpt2",
    ),
    "sst-bow": BuiltIn(
        "Sentiment (bag of words)",
        "Adds one weight a word, so no words interact.",
        "models.small:load_shipped",
    ),
    "sst-cnn": BuiltIn(
        "Sentiment (CNN)",
        "Reads three words at a time.",
        "models.small:load_shipped",
        offers=frozenset(),
    ),
    "sst-lstm": BuiltIn("Sentiment (LSTM)", "Reads left to right.", "models.small:load_shipped"),
    "dyck-lstm": _formal("Dyck-2 LSTM", "dyck", _NESTED),
    "dyck-transformer": _formal("Dyck-2 Transformer", "dyck", _NESTED),
    "palindrome-lstm": _formal("Palindrome LSTM", "palindrome", _MIRRORED),
    "palindrome-transformer": _formal("Palindrome Transformer", "palindrome", _MIRRORED),
    "marked-palindrome-lstm": _formal(
        "Marked palindrome LSTM", "marked-palindrome", _MIRRORED + " A # marks the middle."
    ),
    "identity-lstm": _formal("Identity LSTM", "identity", _SAME),
    "identity-transformer": _formal("Identity Transformer", "identity", _SAME),
    "dyck-shortcut-lstm": _formal(
        "Dyck-2 LSTM, single flips",
        "dyck",
        "Trained only against strings with one bracket flipped, so counting is enough for it.",
    ),
}
DEFAULT_MODEL = "sentiment"
ENGLISH_MODELS = [name for name, row in MODELS.items() if not row.language]
FORMAL_MODELS = [name for name, row in MODELS.items() if row.language]
