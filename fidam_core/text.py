"""Tidying typed text, once, on the way in."""

import unicodedata

import regex

from fidam_core import limits
from fidam_core.errors import InputError

_QUOTES = str.maketrans("\u2018\u2019\u201a\u201b\u02bc\u201c\u201d\u201e\u201f", "'''''\"\"\"\"")
_PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
_EMOJI_OR_INVISIBLE = regex.compile(
    rf"({_PICTURE}(?:\u200d{_PICTURE})*|[#*0-9]\ufe0f\u20e3)"
    r"|[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]"
)


def tidy(text: str) -> str:
    """NFC, single spaces, straight quotes, and no invisible marks outside emoji."""
    visible = _EMOJI_OR_INVISIBLE.sub(r"\1", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(visible.split()).translate(_QUOTES))


def checked(text: str, most_words: int) -> str:
    """The tidy text, refused before any model loads if it is empty or plainly too long."""
    if not isinstance(text, str):
        raise InputError(f"The input must be text, not {type(text).__name__}.")
    if len(text) > limits.TREE_WORDS * limits.WORD_LETTERS:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {most_words:,} words."
        )
    text = tidy(text)
    if not text:
        raise InputError("The input is empty. Type a sentence or a string.")
    words = text.split(" ")
    check_length(len(words), most_words)
    if (longest := max(map(len, words))) > limits.WORD_LETTERS:
        raise InputError(
            f"One word has {longest:,} characters, and the limit is {limits.WORD_LETTERS}. "
            "Shorten it."
        )
    return text


def check_length(count: int, most: int, unit: str = "words") -> None:
    if count > most:
        raise InputError(f"The input has {count:,} {unit}, and the limit is {most:,}. Shorten it.")
