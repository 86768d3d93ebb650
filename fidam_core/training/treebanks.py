"""Treebanks for the embedded parser: cleaning, the held-out split, and labelled F1."""

import re
from collections import Counter
from pathlib import Path

import nltk
from benepar.ptb_unescape import guess_space_after, ptb_unescape

from fidam_core.parsing.chart import Sentence
from fidam_core.training.data import read_lines, read_rows

NOT_WORDS = {"-NONE-", "CODE", "EDITED"}  # traces, markup and disfluencies
PUNCTUATION = {",", ":", "``", "''", "."}
OPEN_LICENCE = re.compile(r"CC BY(-SA)? \d")


def read_treebank(data: Path, name: str, check_licence: bool = True) -> list[tuple[str, Sentence]]:
    """Each usable sentence with its document, leaving out text that may not be adapted."""
    rows = read_rows(data, f"treebanks/{name}.meta.tsv.gz")[1:]
    lines = read_lines(data, f"treebanks/{name}.trees.gz")
    found = []
    for (document, _, _, licence), line in zip(rows, lines, strict=True):
        if check_licence and not OPEN_LICENCE.match(licence):
            continue
        kept = [node for child in nltk.Tree.fromstring(line) for node in _clean(child)]
        if len(kept) == 1 and kept[0].height() > 2:
            tree = nltk.Tree("TOP", kept)
            leaves, tags = zip(*tree.pos(), strict=True)
            spaces = guess_space_after(leaves)
            found.append((document, Sentence(ptb_unescape(leaves), spaces, list(tags), tree)))
    return found


def split_masc(data: Path) -> tuple[list[Sentence], list[Sentence], list[str]]:
    """Training sentences, held-out sentences, and the held-out documents: every fifth by name."""
    sentences = read_treebank(data, "masc")
    held_out = sorted({document for document, _ in sentences})[::5]
    return (
        [sentence for document, sentence in sentences if document not in held_out],
        [sentence for document, sentence in sentences if document in held_out],
        held_out,
    )


def _clean(node: nltk.Tree) -> list[nltk.Tree]:
    """Drop what is not a word, and the function tags and indices on labels."""
    label = node.label() if node.label().startswith("-") else re.split("[-=]", node.label())[0]
    if label in NOT_WORDS or not len(node):
        return []
    if isinstance(node[0], str):
        return [nltk.Tree(label, [node[0]])]
    children = [kept for child in node for kept in _clean(child)]
    return [nltk.Tree(label, children)] if children else []


def labelled_f1(gold: list[Sentence], guessed: list[nltk.Tree]) -> float:
    """Bracket F1 by EVALB's usual rules: no punctuation, no top node, PRT counts as ADVP."""
    matched = total = 0
    for sentence, guess in zip(gold, guessed, strict=True):
        want, got = (_brackets(tree, sentence.tags) for tree in (sentence.tree, guess))
        matched += (want & got).total()
        total += want.total() + got.total()
    return 200 * matched / total


def _brackets(tree: nltk.Tree, tags: list[str]) -> Counter[tuple[str, int, int]]:
    found: Counter[tuple[str, int, int]] = Counter()
    counted = iter(tag not in PUNCTUATION for tag in tags)

    def walk(node: nltk.Tree, start: int) -> int:
        if isinstance(node[0], str):
            return start + next(counted)
        end = start
        for child in node:
            end = walk(child, end)
        if end > start and node is not tree:
            found["ADVP" if node.label() == "PRT" else node.label(), start, end] += 1
        return end

    walk(tree, 0)
    return found
