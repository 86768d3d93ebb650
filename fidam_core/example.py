"""An input with its structure. Sentences and formal strings both become one of these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

ROOT = -1
Link = tuple[int, int]


@dataclass(frozen=True)
class Phrase:
    words: tuple[int, ...]
    label: str


@dataclass(frozen=True)
class Example:
    text: str
    spans: tuple[tuple[int, int], ...]  # each word's characters in `text`
    tags: tuple[str, ...]
    heads: tuple[int, ...]  # the dependency tree; ROOT where a word has no head
    relations: tuple[str, ...]
    links: tuple[Link, ...]  # what ARR looks for: (row, column)
    link_source: str
    link_name: str = "parser links"
    starts: tuple[int, ...] = (0,)  # the first word of each sentence
    phrases: tuple[Phrase, ...] = ()  # the constituency tree, where it was asked for
    phrase_source: str = ""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def sentences(self) -> list[range]:
        return [range(start, stop) for start, stop in pairwise((*self.starts, len(self)))]

    def rejoin(self, kept: Iterable[int]) -> str:
        """The text of the kept words alone. A gap closes with a space, except before a mark."""
        pieces: list[str] = []
        previous = None
        for i in kept:
            start, end = self.spans[i]
            word = self.text[start:end]
            attached = i > 0 and self.spans[i - 1][1] == start
            joins = attached and (previous == i - 1 or not any(c.isalnum() for c in word))
            pieces.append(word if joins or previous is None else " " + word)
            previous = i
        return "".join(pieces)

    def lineage(self, word: int) -> list[int]:
        """The word, its head, and so on up to a root."""
        path = [word]
        while self.heads[path[-1]] != ROOT:
            path.append(self.heads[path[-1]])
        return path

    def subtrees(self) -> list[Phrase]:
        """Each head with all its descendants, contiguous or not."""
        below: list[list[int]] = [[] for _ in self.spans]
        for word in range(len(self)):
            for ancestor in self.lineage(word):
                below[ancestor].append(word)
        return [Phrase(tuple(w), self.relations[i]) for i, w in enumerate(below) if len(w) > 1]

    def reattached(self, word: int, head: int) -> "Example":
        heads, relations = list(self.heads), list(self.relations)
        heads[word] = head
        if ROOT in (head, self.heads[word]):
            relations[word] = "root" if head == ROOT else "dep"
        return replace(
            self, heads=tuple(heads), relations=tuple(relations), links=head_links(heads)
        )

    def part(self, words: range) -> "Example":
        """These consecutive words alone, without their structure."""
        first, last = self.spans[words.start][0], self.spans[words.stop - 1][1]
        spans = tuple((self.spans[i][0] - first, self.spans[i][1] - first) for i in words)
        blank = ("",) * len(words)
        return Example(self.text[first:last], spans, blank, (ROOT,) * len(words), blank, (), "")

    def merged(self, player: Sequence[int]) -> "Example":
        """The example in which word i belongs to `player[i]`, a rising sequence from 0.

        A player takes the head of its shallowest member, and phrases widen to whole players.
        """
        if player[-1] + 1 == len(self):
            return self
        members: list[list[int]] = [[] for _ in range(player[-1] + 1)]
        for word, owner in enumerate(player):
            members[owner].append(word)
        leads = [min(group, key=lambda word: len(self.lineage(word))) for group in members]
        links = ((player[i], player[j]) for i, j in self.links if leads[player[i]] == i)
        widened = [
            Phrase(tuple(sorted({player[i] for i in phrase.words})), phrase.label)
            for phrase in self.phrases
        ]
        return replace(
            self,
            spans=tuple((self.spans[group[0]][0], self.spans[group[-1]][1]) for group in members),
            tags=tuple(self.tags[i] for i in leads),
            heads=tuple(ROOT if self.heads[i] == ROOT else player[self.heads[i]] for i in leads),
            relations=tuple(self.relations[i] for i in leads),
            links=tuple((i, j) for i, j in links if i != j),
            starts=tuple(player[i] for i in self.starts if members[player[i]][0] == i),
            phrases=nested(widened),
        )


def head_links(heads: Sequence[int]) -> tuple[Link, ...]:
    return tuple((word, head) for word, head in enumerate(heads) if head != ROOT)


def nested(phrases: Iterable[Phrase]) -> tuple[Phrase, ...]:
    """Distinct phrases of several words, widest first, less any that crosses a wider one."""
    kept: list[Phrase] = []
    inside: dict[int, Phrase] = {}  # the narrowest phrase so far around each word
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase.words), phrase.words)):
        around = {inside.get(word) for word in phrase.words}
        parent = around.pop()
        if len(phrase.words) > 1 and not around and (not parent or parent.words != phrase.words):
            kept.append(phrase)
            inside.update(dict.fromkeys(phrase.words, phrase))
    return tuple(kept)
