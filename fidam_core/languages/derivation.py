"""One canonical derivation of a string, and the links and trees that follow from it."""

from dataclasses import dataclass, field
from itertools import pairwise

from fidam_core.arrays import Ints
from fidam_core.example import ROOT, Link, Phrase
from fidam_core.languages.chart import Chart
from fidam_core.languages.grammar import Grammar, Rule, Symbol


@dataclass
class Node:
    """A symbol over positions start to end. Terminals and empty spans have no children."""

    symbol: Symbol
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)


@dataclass
class Structure:
    heads: list[int]
    relations: list[str]
    tags: list[str]
    links: list[Link] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)


def derive(grammar: Grammar, chart: Chart, string: Ints) -> Node | None:
    """The derivation that prefers earlier rules, and shorter left children."""
    inside = chart.inside(chart.spell(string[None]))

    def covers(symbol: Symbol, start: int, end: int) -> bool:
        number = chart.index[("terminal", symbol.name) if symbol.terminal else symbol.name]
        return bool(inside[end - start][number, start, 0] if end > start else chart.empty[number])

    def cuts(rule: Rule, start: int, end: int, barred: set[str]) -> list[int] | None:
        paths = {start: [start]}
        for child in rule.children:
            part_only = child.name in barred and not child.terminal
            paths = {
                stop: [*path, stop]
                for at, path in sorted(paths.items(), reverse=True)
                for stop in range(at, end + 1)
                if covers(child, at, stop) and not (part_only and (at, stop) == (start, end))
            }
        return paths.get(end)

    def expand(symbol: Symbol, start: int, end: int, barred: set[str]) -> Node | None:
        """`barred` gathers the symbols tried on this very span, since rules can loop in place."""
        if symbol.terminal or start == end:
            return Node(symbol, start, end)
        barred.add(symbol.name)
        for rule in grammar.expansions[symbol.name]:
            while path := cuts(rule, start, end, barred):
                children = [
                    expand(child, *span, barred if span == (start, end) else set())
                    for child, span in zip(rule.children, pairwise(path), strict=True)
                ]
                if all(children):
                    return Node(symbol, start, end, [c for c in children if c and c.end > c.start])
        return None

    return expand(Symbol(grammar.start), 0, len(string), set())


def structure(root: Node) -> Structure:
    """Read off gold links, phrases and a dependency tree.

    A rule links the terminals that it introduces, and the heads of two marked children. Its head
    is its last marked child, or else its first terminal, or else its first child.
    """
    n = root.end
    found = Structure([ROOT] * n, ["root"] * n, [""] * n)

    def walk(node: Node) -> int:
        if node.symbol.terminal:
            return node.start
        children = _flat(node)
        heads = [walk(child) for child in children]
        marked = [h for h, child in zip(heads, children, strict=True) if child.symbol.marked]
        terminals = [child.start for child in children if child.symbol.terminal]
        head = marked[-1] if marked else (terminals or heads)[0]
        own = [child.start for child in node.children if child.symbol.terminal]
        found.links += [*pairwise(own), *pairwise(marked)]
        for position in terminals:
            found.tags[position] = node.symbol.name if node.end - node.start == 1 else ""
        for position, child in zip(heads, children, strict=True):
            if position != head:
                found.heads[position] = head
                found.relations[position] = "" if child.symbol.terminal else child.symbol.name
        found.phrases.append(Phrase(tuple(range(node.start, node.end)), node.symbol.name))
        return head

    walk(root)
    found.links = sorted(set(found.links))
    return found


def _flat(node: Node) -> list[Node]:
    """The children, with a list rule such as `S -> P S` or `S -> S S` unrolled."""
    if len(node.children) > 2 or any(child.symbol.marked for child in node.children):
        return node.children
    return [
        item
        for child in node.children
        for item in (_flat(child) if _continues(node, child) else [child])
    ]


def _continues(node: Node, child: Node) -> bool:
    return (
        child.symbol == Symbol(node.symbol.name)
        and len(child.children) <= 2
        and sum(item.symbol.terminal for item in child.children) < 2
        and not any(item.symbol.marked for item in child.children)
    )
