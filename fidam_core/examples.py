"""Inputs to start from."""

from functools import cache

from fidam_core.files import read_text
from fidam_core.paths import EXAMPLES

SENTENCES = {
    "Negation": ["It is not heartwarming or entertaining.", "The film is not bad at all."],
    "Contrast": [
        "The plot is silly, but the cast is a joy.",
        "Despite a gifted cast, the comedy falls flat.",
        "The film is anything but good.",
    ],
    "Agreement": [
        "The keys to the cabinet are on the table.",
        "The keys to the cabinet is on the table.",
    ],
    "Next word": ["The keys to the cabinet", "The author of the reviews"],
    "A whole review": [
        "I expected very little from this film. The trailer was loud and the title is dreadful. "
        "Yet the first scene won me over. The two leads are not famous, but they are wonderful "
        "together. While the middle drags, the ending is honest and deeply moving. I would not "
        "miss it."
    ],
}
#: The model that each kind of example is meant for.
SENTENCE_MODELS = {"Agreement": "acceptability", "Next word": "gpt2"}

STRINGS = {
    "dyck": "([()])[]()",
    "palindrome": "badeEDAB",
    "marked-palindrome": "bad#DAB",
    "identity": "aabcbc",
}


def first_input(model: object, language: str | None) -> str:
    """What a page opens with."""
    kind = next((kind for kind, name in SENTENCE_MODELS.items() if name == model), "Negation")
    return STRINGS[language] if language else SENTENCES[kind][0]


@cache
def minimal_pairs() -> list[tuple[str, str, str]]:
    """From BLiMP: the paradigm, a grammatical sentence, and its ungrammatical twin."""
    rows = [line.split("\t") for line in read_text(EXAMPLES / "blimp.tsv").splitlines()[1:]]
    return [(paradigm.replace("_", " "), good, bad) for paradigm, good, bad in rows]
