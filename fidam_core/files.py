"""Turning a user's file into text."""

from pathlib import Path

from fidam_core import limits
from fidam_core.errors import InputError


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(limits.CORPUS_BYTES + 1), path.name)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def decode(content: bytes, name: str) -> str:
    if len(content) > limits.CORPUS_BYTES:
        raise InputError(
            f"{name} is over the limit of {limits.CORPUS_BYTES // 2**20} MB. Split it."
        )
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
