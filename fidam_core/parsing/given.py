"""A parse that the user gives, as CoNLL-U or brackets, and writing one out for them to correct."""

import re
from collections.abc import Sequence
from dataclasses import replace

import conllu
import networkx as nx
from conllu.exceptions import ParseException

from fidam_core.errors import InputError
from fidam_core.example import ROOT, Example, head_links, nested
from fidam_core.text import tidy

SOURCE = "your parse"
FIELDS = 10
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
QUOTES = {"``": '"', "''": '"', "`": "'"}
_FIRST_BRACKET = re.compile(r"^[ \t]*\(", re.MULTILINE)


def split_parse(parse: str) -> tuple[str, str]:
    """The CoNLL-U, and the brackets that may follow it. Either can be empty."""
    parse = parse.lstrip("\ufeff")
    at = found.start() if (found := _FIRST_BRACKET.search(parse)) else len(parse)
    return parse[:at].strip(), parse[at:].strip()


def read_conllu(source: str) -> list[conllu.TokenList]:
    try:
        parsed = conllu.parse("\n".join(map(_tabbed, source.splitlines())) + "\n")
    except ParseException as error:
        raise InputError(f"This is not CoNLL-U: {error}") from error
    if not (sentences := [sentence for sentence in parsed if len(sentence)]):
        raise InputError("The parse has no words. Give CoNLL-U, or a tree in brackets.")
    return sentences


def _tabbed(line: str) -> str:
    """Typed or pasted columns are often separated by spaces."""
    return line.strip() if "\t" in line or line.startswith("#") else "\t".join(line.split())


def conllu_text(sentence: conllu.TokenList) -> str:
    """The text of a sentence, rebuilt from its surface tokens if it is not given."""
    if text := sentence.metadata.get("text"):
        return str(text)
    return "".join(
        token["form"] + " " * ((token.get("misc") or {}).get("SpaceAfter") != "No")
        for token, _ in _surface(sentence)
    )


def _surface(sentence: conllu.TokenList) -> list[tuple[conllu.Token, list[conllu.Token]]]:
    """Each token of the text, with the syntactic words that it holds."""
    found: list[tuple[conllu.Token, list[conllu.Token]]] = []
    until = 0
    for token in sentence:
        if "form" not in token:
            raise InputError(f"CoNLL-U has {FIELDS} columns, and row {token['id']} has one.")
        if isinstance(token["id"], int):
            if token["id"] > until or not found:
                found.append((token, []))
            found[-1][1].append(token)
        elif token["id"] and token["id"][1] == "-":
            found.append((token, []))
            until = token["id"][2]
    return [(token, words) for token, words in found if words]


def from_conllu(text: str, source: str) -> Example:
    forms, tags, relations, starts = [], [], [], []
    players: list[int] = []
    heads: list[int] = []
    for sentence in read_conllu(source):
        starts.append(first := len(heads))
        surface = _surface(sentence)
        words = [word for _, held in surface for word in held]
        _check_tree(words)
        for token, held in surface:  # "don't" splits in two; a word such as "au" cannot
            whole = "".join(word["form"] for word in held) != token["form"]
            forms += [token["form"]] if whole else [word["form"] for word in held]
            players += (
                [len(forms) - 1] * len(held) if whole else range(len(forms) - len(held), len(forms))
            )
        tags += [word.get("xpos") or word.get("upos") or "" for word in words]
        heads += [first + word["head"] - 1 if word["head"] else ROOT for word in words]
        relations += [word.get("deprel") or "" for word in words]
    spans = locate(text, forms)
    return Example(
        text=text,
        spans=tuple(spans[player] for player in players),
        tags=tuple(tags),
        heads=tuple(heads),
        relations=tuple(relations),
        links=head_links(heads),
        link_source=sentence.metadata.get("source") or SOURCE,
        starts=tuple(starts),
    ).merged(players)


def _check_tree(words: list[conllu.Token]) -> None:
    if not words or [word["id"] for word in words] != list(range(1, len(words) + 1)):
        raise InputError("The words of each sentence must be numbered 1, 2, 3 and so on.")
    for word in words:
        if not isinstance(word.get("head"), int) or not 0 <= word["head"] <= len(words):
            raise InputError(
                f"Word {word['id']}, “{word['form']}”, needs a head from 0 to {len(words)} in "
                "column 7."
            )
    graph = nx.DiGraph((word["id"], word["head"]) for word in words)
    if not nx.is_directed_acyclic_graph(graph):
        circle = " → ".join(words[i - 1]["form"] for i, _ in nx.find_cycle(graph))
        raise InputError(
            f"These heads form a circle: {circle}. Give one of them another head, or 0."
        )


def with_brackets(example: Example, source: str) -> Example:
    """Phrases from brackets. Their leaves may split the text differently from the words."""
    import nltk  # slow to import

    from fidam_core.parsing.constituency import tree_phrases

    try:
        trees = list(nltk.Tree.fromstring(f"(FOREST {source})"))
    except (ValueError, RecursionError) as error:
        raise InputError("The brackets do not balance. Each ( needs its ).") from error
    if not all(isinstance(tree, nltk.Tree) for tree in trees):
        raise InputError("Some words stand outside the brackets. Put them inside.")
    for tree in trees:
        for trace in list(tree.subtrees(lambda node: node.label() == "-NONE-")):
            trace.clear()
    spans = locate(example.text, [leaf for tree in trees for leaf in tree.leaves()])
    words = [
        [i for i, (a, b) in enumerate(example.spans) if a < end and start < b]
        for start, end in spans
    ]
    phrases, first = [], 0
    for tree in trees:
        for phrase in tree_phrases(tree, first):
            held = sorted({i for leaf in phrase.words for i in words[leaf]})
            phrases.append(replace(phrase, words=tuple(held)))
        first += len(tree.leaves())
    return replace(example, phrases=nested(phrases), phrase_source=SOURCE)


def locate(text: str, forms: Sequence[str]) -> list[tuple[int, int]]:
    """Each form's characters in the text, which they must cover in order."""
    spans, at = [], 0
    for form in forms:
        at += text[at : at + 1] == " "
        plain = re.sub("|".join(ESCAPES), lambda found: ESCAPES[found[0]], form)
        spellings = (tidy(form), tidy(QUOTES.get(plain, plain)))
        word = next((w for w in spellings if w and text.startswith(w, at)), None)
        if word is None:
            found = f"“{text[at:].split(' ')[0]}”" if text[at:] else "ended"
            raise InputError(f"The parse has “{form}” where the text has {found}. Make them agree.")
        spans.append((at, at := at + len(word)))
    if at < len(text):
        raise InputError(
            f"The parse ends before “{text[at:].split()[0]}”. It must cover every word."
        )
    return spans


def to_conllu(example: Example) -> str:
    """One block for each sentence, or one for all if a head lies in another sentence."""
    words, blocks = example.words, example.sentences
    if any(example.heads[i] not in (ROOT, *block) for block in blocks for i in block):
        blocks = [range(len(example))]

    def row(i: int, first: int) -> str:
        head = 0 if example.heads[i] == ROOT else example.heads[i] - first + 1
        tag, relation = example.tags[i] or "_", example.relations[i] or "_"
        return f"{i - first + 1}\t{words[i]}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_"

    return "\n\n".join("\n".join(row(i, block.start) for i in block) for block in blocks)


def to_brackets(example: Example) -> str:
    pieces = [word.replace("(", "-LRB-").replace(")", "-RRB-") for word in example.words]
    covered = {word for phrase in example.phrases for word in phrase.words}
    pieces = [piece if i in covered else f"(X {piece})" for i, piece in enumerate(pieces)]
    for phrase in reversed(example.phrases):
        pieces[phrase.words[0]] = f"({phrase.label or 'X'} {pieces[phrase.words[0]]}"
        pieces[phrase.words[-1]] += ")"
    return " ".join(pieces)
