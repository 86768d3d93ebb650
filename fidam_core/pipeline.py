"""Text → example → game → result. The text arrives tidy, and within its limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import ceil
from typing import Any

import numpy as np

from fidam_core import limits, progress
from fidam_core.arrays import Floats
from fidam_core.baselines import BASELINES, default_baseline
from fidam_core.baselines.game import ModelGame
from fidam_core.errors import InputError
from fidam_core.example import Example, Phrase
from fidam_core.methods import METHODS, ls_tree, why_not
from fidam_core.methods.scores import Request, Scores
from fidam_core.models import running
from fidam_core.models.alignment import Aligned, align, check_fits, token_ids
from fidam_core.models.loading import load_model
from fidam_core.models.protocol import Model
from fidam_core.models.readout import Readout, find_target
from fidam_core.options import Options
from fidam_core.parsing import read_sentence
from fidam_core.results.base import Verdict
from fidam_core.results.calls import Call
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from fidam_core.text import check_length


@dataclass(frozen=True)
class Subject:
    """One input as one model reads it, and the output that is to be explained."""

    aligned: Aligned
    readout: Readout
    verdict: Verdict

    def game(self, options: Options, part: range | None = None) -> ModelGame:
        aligned = self.aligned.part(part) if part else self.aligned
        baseline = BASELINES[options.baseline or "zero"]
        if options.baseline != "delete":  # which checks each shortened input as it makes it
            check_fits(aligned.model, aligned.ids)
        return ModelGame(aligned, self.readout, baseline, options.samples or 1, options.seed)

    def fields(self, options: Options) -> tuple[Example, Verdict, str, str, Options]:
        model = self.aligned.model
        return self.aligned.example, self.verdict, model.name, model.revision, options


def aimed_model(model: Any, options: Options) -> Model:
    return load_model(model).aimed(options.target, options.foil)


def read(text: str, model: Model, options: Options, phrases: bool = False) -> Subject:
    if model.language:
        example = model.language.example(text, options.original)
    else:
        example = read_sentence(text, options.parser, options.parse, phrases)
    check_length(len(example), limits.TREE_WORDS)
    aligned = align(model, example)
    whole = len(aligned.ids) <= model.max_tokens
    logits = running.logits(model, [aligned.ids[: model.max_tokens]])[0]
    readout = Readout(model, find_target(model, options.target, logits), options.scale)
    verdict = Verdict(readout.label, readout.opposite, label="too long to read at once")
    if whole:
        best = Readout(model, int(logits.argmax()), "probability")
        chance = float(best.of(logits)) if len(logits) > 1 else None
        verdict = replace(
            verdict, output=float(readout.of(logits)), label=best.label, probability=chance
        )
    return Subject(aligned, readout, verdict)


def explanations(text: str, model: Any, options: Options, drafts: bool) -> Iterator[Explanation]:
    """The explanation. With `drafts`, rougher ones come first where it is slow."""
    model = aimed_model(model, options)
    method = METHODS[options.method]
    baseline = options.baseline or default_baseline(model.offers)
    if reason := why_not(options.method, baseline, model.offers):
        raise InputError(reason)
    subject = read(text, model, options)
    n, links = subject.aligned.n, subject.aligned.example.links
    check_length(n, limits.PAIR_WORDS)
    options = replace(
        options,
        baseline=baseline if method.removes else None,
        samples=_samples(
            model, options, BASELINES[baseline].sampled if method.removes else method.probes
        ),
        rank_by=options.rank_by or (method.on_strings if model.language else "magnitude"),
    )
    islands = len(links) if model.language and links else ceil(n / 4)
    request = Request(
        budget=options.budget,
        islands=islands if options.islands is None else options.islands,
        samples=options.samples or 1,
        seed=options.seed,
        rough=options.precision == "auto",
        drafts=drafts,
    )
    scores: Scores
    for scores in method.load()(subject.game(options), request):
        used = replace(options, budget=max(4, scores.evaluations)) if method.estimates else options
        yield Explanation(*subject.fields(used), scores)


def tree_scores(text: str, model: Any, tree: str, options: Options) -> TreeScores:
    model = aimed_model(model, options)
    baseline = options.baseline or "delete"
    if reason := BASELINES[baseline].why_not(model.offers):
        raise InputError(reason)
    samples = _samples(model, options, BASELINES[baseline].sampled)
    options = replace(options, baseline=baseline, samples=samples)
    subject = read(text, model, options, phrases=tree == "constituency")
    forest = ls_tree.tree_nodes(subject.aligned.example, tree)
    longest = max(len(words) for words, _ in forest)
    check_length(longest, limits.SENTENCE_WORDS, "words in one sentence")
    phrases = [phrase for _, group in forest for phrase in group]

    # Under `delete` the other sentences vanish anyway. In a long text they do under any baseline.
    everything = range(subject.aligned.n)
    together = baseline == "delete" or len(everything) <= limits.PAIR_WORDS
    contexts = [(everything, phrases)] if together else forest
    with progress.task("Reading each phrase", (len(phrases) + len(contexts)) * (samples or 1)):
        found = [
            _responses(subject.game(options, words), words, group) for words, group in contexts
        ]
    responses, noise = np.concatenate([part for part, _ in found]), max(noise for _, noise in found)

    values, signed, absolute, at = [], [], [], 0
    for words, group in forest:
        part = responses[at : (at := at + len(group))]
        fitted = ls_tree.fit(ls_tree.membership(group, words), part, 4 * noise)
        values += fitted[0].tolist()
        signed += fitted[1].tolist()
        absolute += fitted[2].tolist()
    rows = zip(phrases, responses.tolist(), signed, absolute, ls_tree.parents(phrases), strict=True)
    nodes = [ls_tree.Node(row[0].words, row[0].label, *row[1:]) for row in rows]
    return TreeScores(
        *subject.fields(options), tree, np.array(values), nodes, len(nodes) + len(found)
    )


def _responses(game: ModelGame, words: range, nodes: list[Phrase]) -> tuple[Floats, float]:
    """v(S) - v(none) for each node, and the size of their rounding errors."""
    none = np.zeros((1, len(words)), dtype=bool)
    values = game.values(np.concatenate([none, ls_tree.membership(nodes, words)])).mean(1)
    return values[1:] - values[0], game.noise(values)


def _samples(model: Model, options: Options, drawn: bool) -> int | None:
    return options.samples or (16 if model.cheap else 4) if drawn else None


def calls(text: str, model: Any, options: Options, words: Sequence[int], alone: bool) -> list[Call]:
    """Every way to keep some of `words`, from all to none: among the other words, or `alone`."""
    model = aimed_model(model, options)
    options = replace(options, baseline=options.baseline or default_baseline(model.offers))
    samples = _samples(model, options, BASELINES[str(options.baseline)].sampled)
    game = read(text, model, options).game(replace(options, samples=samples))
    varied = sorted(set(words))
    coalitions = np.full((2 ** len(varied), game.n), not alone)
    coalitions[:, varied] = list(product((True, False), repeat=len(varied)))
    return [
        Call(tuple(kept.tolist()), game.removal.shown(kept), float(output))
        for kept, output in zip(coalitions, game.values(coalitions).mean(1), strict=True)
    ]


def outputs(texts: list[str], model: Any, options: Options) -> Floats:
    model = aimed_model(model, options)
    with progress.task("Predicting", len(texts)):
        logits = running.logits(model, [token_ids(model, text) for text in texts])
    readouts = (
        Readout(model, find_target(model, options.target, row), options.scale) for row in logits
    )
    return np.array([readout.of(row) for readout, row in zip(readouts, logits, strict=True)])
