"""Reading a user's grammar, in NLTK's PCFG notation plus a mark for heads and links."""

import re
from dataclasses import replace
from functools import lru_cache
from math import isfinite

from nltk.grammar import Nonterminal, read_grammar, standard_nonterm_parser

from fidam_core import limits
from fidam_core.errors import InputError
from fidam_core.languages.builtin import LANGUAGES
from fidam_core.languages.grammar import Grammar, Rule, Symbol
from fidam_core.languages.language import Language
from fidam_core.text import tidy

LONGEST = 12  # symbols in a training string, unless the grammar needs more
MARK = "/MARK/"
_PIECES = re.compile(
    r"""('[^']*'|"[^"]*")|(#.*)|(\^)|(->|\u2192)|(\b[\u03b5\u03f5]\b)|(\[[\d., ]+\])"""
)


@lru_cache(maxsize=16)
def read_language(source: str) -> Language:
    """A grammar with the rules of a built-in language gets that language's mapping and lengths."""
    grammar = _read(source)
    _check(grammar)
    for known in LANGUAGES.values():
        if set(map(str, known.grammar.rules)) == set(map(str, grammar.rules)):
            return replace(known, spaced=True, longest=LONGEST)
    language = Language("your grammar", grammar, LONGEST, spaced=True)
    shortest = next(
        (n for n in range(2, limits.PAIR_WORDS + 1) if language.corpus.fits(n)[0]), None
    )
    if shortest is None:
        raise InputError(
            f"The grammar makes no string of 2 to {limits.PAIR_WORDS} terminals, so there are no "
            "pairs to explain. Change the rules of " + grammar.start + "."
        )
    return replace(language, longest=min(limits.PAIR_WORDS, max(LONGEST, shortest + 4)))


def _read(source: str) -> Grammar:
    if len(source) > 200 * limits.GRAMMAR_RULES:
        raise InputError(f"The grammar is too long: the limit is {limits.GRAMMAR_RULES} rules.")
    rules: list[Rule] = []
    start, pending = None, ""
    for number, raw in enumerate(source.splitlines(), 1):
        line = (pending + _PIECES.sub(_for_nltk, tidy(raw))).strip()
        pending = line[:-1] if line.endswith("\\") else ""
        if line.startswith("%start "):
            start = line.split()[1]
        elif line and not pending:
            continued = f"{rules[-1].parent} -> {line[1:]}" if rules and line[0] == "|" else line
            rules += _read_line(continued, f"Line {number}, “{raw.strip()}”,")
        if len(rules) > limits.GRAMMAR_RULES:
            raise InputError(
                f"The grammar has more than the limit of {limits.GRAMMAR_RULES} rules."
            )
    if not rules or pending:
        raise InputError(
            "The grammar has no finished rule. Write one such as S -> 'a' S 'b' | 'a' 'b'."
        )
    if start is not None and all(rule.parent != start for rule in rules):
        raise InputError(f"The start symbol {start} has no rule. Add one, or name another.")
    rules.sort(key=lambda rule: rule.parent != (start or rule.parent))
    shared = {
        parent: iter(_shared(group)) for parent, group in Grammar(tuple(rules)).expansions.items()
    }
    return Grammar(tuple(next(shared[rule.parent]) for rule in rules))


def _for_nltk(found: re.Match[str]) -> str:
    quoted, _comment, mark, arrow, _empty, probability = found.groups()
    if probability:
        return probability.replace(" ", "").replace(",", ".")
    return quoted or (f" {MARK} " if mark else " -> " if arrow else "")


def _read_line(line: str, where: str) -> list[Rule]:
    try:
        _, productions = read_grammar(line, standard_nonterm_parser, probabilistic=True)
    except (ValueError, IndexError) as error:
        raise InputError(
            f"{where} is not a rule: {str(error).splitlines()[-1]}. A rule looks like "
            "S -> NP 'runs' [0.5], with terminals in quotes."
        ) from error
    rules = []
    for production in productions:
        children: list[Symbol] = []
        for item in production.rhs():
            if item != Nonterminal(MARK):
                children.append(Symbol(str(item), terminal=isinstance(item, str)))
            elif children:
                children[-1] = replace(children[-1], marked=True)
        if any(child.terminal and child.name.split() != [child.name] for child in children):
            raise InputError(f"{where} has a terminal that is empty or holds a space. Split it.")
        if sum(child.marked for child in children) > 2:
            raise InputError(f"{where} marks more than two children with ^. A link joins two.")
        if len(children) > limits.RULE_CHILDREN:
            raise InputError(f"{where} has more than the limit of {limits.RULE_CHILDREN} children.")
        rules.append(Rule(str(production.lhs()), tuple(children), production.prob()))
    return rules


def _shared(rules: list[Rule]) -> list[Rule]:
    """One symbol's rules. Those with no probability share what the others leave."""
    total, blank = sum(rule.probability for rule in rules), sum(not r.probability for r in rules)
    if not isfinite(total) or (total >= 1 if blank else abs(total - 1) > 0.011):
        raise InputError(
            f"The probabilities of {rules[0].parent} sum to {total:.3g}"
            + (", which leaves nothing for its other rules." if blank else ". Make them sum to 1.")
        )
    scale = 1 if blank else total
    return [replace(r, probability=r.probability / scale or (1 - total) / blank) for r in rules]


def _check(grammar: Grammar) -> None:
    if len(grammar.terminals) > limits.GRAMMAR_TERMINALS:
        raise InputError(
            f"The grammar has {len(grammar.terminals)} terminals, and the limit is "
            f"{limits.GRAMMAR_TERMINALS}."
        )
    for rule in grammar.rules:
        for child in rule.children:
            if not child.terminal and child.name not in grammar.expansions:
                raise InputError(
                    f"The rule {rule} uses {child.name}, which no rule defines. Define it, or put "
                    "it in quotes if it is a terminal."
                )
    ending: set[str] = set()
    while more := {
        rule.parent
        for rule in grammar.rules
        if rule.parent not in ending and all(c.terminal or c.name in ending for c in rule.children)
    }:
        ending |= more
    if endless := [rule for rule in grammar.rules if rule.parent not in ending]:
        rule = next((r for r in endless if r.parent in [c.name for c in r.children]), endless[-1])
        raise InputError(
            f"The rule {rule} never ends: {rule.parent} always leads to more symbols. "
            f"Give {rule.parent} a rule of terminals alone."
        )
    if not grammar.terminals:
        raise InputError("The grammar has no terminals. Put them in quotes, as in S -> 'a' 'b'.")
