"""Constituency trees from benepar."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import nltk
from benepar.integrations.downloader import locate_model

from fidam_core import limits, paths, progress
from fidam_core.errors import InputError
from fidam_core.example import Example, Phrase, nested
from fidam_core.once import once
from fidam_core.parsing.chart import ChartParser, Sentence, load_parser
from fidam_core.text import check_length

PREFERRED = "benepar_en3"
BATCH_WORDS = 300


def with_phrases(example: Example, name: str | None = None) -> Example:
    parser, source = load(name)
    words, text = example.words, example.text
    spaces = [text[end : end + 1] == " " for _, end in example.spans]
    sentences = sorted(example.sentences, key=len, reverse=True)
    check_length(len(sentences[0]), limits.SENTENCE_WORDS, "words in one sentence")
    phrases: list[Phrase] = []
    with progress.task("Parsing", len(words)):
        while sentences:
            size = max(1, BATCH_WORDS // len(sentences[0]))
            batch, sentences = sentences[:size], sentences[size:]
            cuts = [slice(span.start, span.stop) for span in batch]
            inputs = [Sentence(words[cut], spaces[cut], list(example.tags[cut])) for cut in cuts]
            try:
                trees = parser.parse(inputs)
            except ValueError as error:
                raise InputError(f"One sentence is too long for the parser: {error}.") from error
            for span, tree in zip(batch, trees, strict=True):
                phrases += tree_phrases(tree, span.start)
            progress.advance(sum(map(len, batch)))
    return replace(example, phrases=nested(phrases), phrase_source=source)


def tree_phrases(tree: nltk.Tree, first: int) -> list[Phrase]:
    """Each node's words, outermost first. A top node counts only where nothing else is the root."""
    found: list[Phrase] = []
    positions = count(first)

    def walk(node: nltk.Tree | str) -> tuple[int, ...]:
        if isinstance(node, str):
            return (next(positions),)
        words = tuple(word for child in node for word in walk(child))
        if words and not (node is tree and len(tree) == 1 and tree.label() in ("TOP", "ROOT", "")):
            found.append(Phrase(words, node.label()))
        return words

    walk(tree)
    return found[::-1]


@once(keep=2)
def load(name: str | None) -> tuple[ChartParser, str]:
    """The parser, and what to call it: benepar_en3 if it is installed, or else the embedded one."""
    try:
        folder, source = Path(locate_model(name or PREFERRED)), Path(name or PREFERRED).name
    except LookupError as error:
        if name:
            raise InputError(
                f"The benepar model “{name}” is not installed. Fetch it with benepar.download, "
                "or name its folder."
            ) from error
        folder, source = paths.MODELS / "parser", "benepar (embedded MiniLM)"
    try:
        with progress.task("Loading the constituency parser"):
            return load_parser(folder), source
    except (OSError, ValueError, AttributeError, KeyError, RuntimeError) as error:
        raise InputError(f"“{source}” is not a whole benepar model ({error}).") from error
