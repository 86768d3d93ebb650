"""The lessons. Each `show` draws its live part, and returns the page and link to go on from."""

from collections.abc import Callable
from dataclasses import dataclass

from pages.parts.lessons import cook, evidence, games


@dataclass(frozen=True)
class Lesson:
    title: str
    idea: str
    task: str
    show: Callable[[], tuple[str, dict[str, str]]]


LESSONS = [
    Lesson(
        "Words interact",
        "If a model simply added up its words, each would shift the output by the same amount "
        "whatever stood beside it. Four calls to the model are enough to check.",
        "Change the second word to “entertaining”, then to “is”. Does the interaction follow the "
        "parse?",
        games.four_calls,
    ),
    Lesson(
        "From contributions to Shapley",
        "What a word adds depends on which others are there. Its **Shapley value** is the average "
        "over every context. Average what two words add *together*, and you have their **SII**.",
        "Pick one word, then two. Which context matters most?",
        games.shapley,
    ),
    Lesson(
        "Removing a word is a choice",
        "A model cannot read a gap, so something must stand in. A zero vector is an input that "
        "it has never seen. The other kind of bracket is one that it understands.",
        "Type another string. The model is the same on both sides: only the question differs.",
        evidence.removal,
    ),
    Lesson(
        "ARR, and the score to beat",
        "Rank each row, and see where the word's head falls. **ARR** is the mean of those ranks. "
        "But heads are usually next door, so merely preferring **near** words scores well too.",
        "Switch to nearness, which never looks at the model. Who wins?",
        evidence.ranks,
    ),
    Lesson(
        "Cook's distance",
        "How much does one point matter? Fit with it and without it, and see how far the fit "
        "moves. LS-Tree asks the same of each phrase, when it fits one value a word.",
        "Move the orange point, first in the middle and then at the edge. Then step through the "
        "phrases.",
        cook.show,
    ),
    Lesson(
        "100% is not understanding",
        "One flipped bracket always upsets the counts. A net trained only against such flips can "
        "be perfect on its test set by counting, without checking the order.",
        "Two of these brackets are swapped. Put them right, then swap others. Which net notices?",
        evidence.shortcut,
    ),
    Lesson(
        "Brackets are not English",
        "On brackets, the right baseline finds the grammar perfectly. On English there is no such "
        "baseline, and nobody knows that the model uses the parse at all.",
        "Subtract nearness. What is left in each table?",
        evidence.two_tables,
    ),
]
