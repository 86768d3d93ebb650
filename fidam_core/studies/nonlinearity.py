"""How far a model is from a bag of words, and how high in the tree its strongest nodes sit."""

import numpy as np

from fidam_core.models import running
from fidam_core.models.loading import load_model
from fidam_core.models.small import UNKNOWN
from fidam_core.results.tree import TreeScores
from fidam_core.studies import Plan, Record
from fidam_core.studies.grid import rounded, with_interval
from fidam_core.studies.sentences import corpora, revisions, score_all, shuffled

SENTENCES, TOP, KNOWN = 120, 10, 3


def nonlinearity(plan: Plan) -> Record:
    tables: Record = {}
    for corpus, texts in corpora(plan, "SST", "IMDB").items():
        sample = [texts[i] for i in shuffled(texts, plan.seed)[: plan.size or SENTENCES]]
        tables[corpus] = {}
        for model in plan.sentiment_models():
            trees = [tree for tree in score_all(sample, model, plan.scheduler) if tree]
            found = [r for r in map(linear_correlation, trees) if r is not None]
            heights = np.mean([top_heights(tree) for tree in trees], 0)
            tables[corpus][model] = {
                "correlation": with_interval(np.array(found)) if found else None,
                "heights": [rounded(height) for height in heights],
            }
    return {"corpora": tables, "models": revisions(plan.sentiment_models()), "seed": plan.seed}


def linear_correlation(tree: TreeScores) -> float | None:
    """Pearson's, between word values and bag-of-words coefficients, over the known words."""
    bag = load_model("sst-bow")
    tokens = [bag.tokenize(word) for word in tree.words]
    known = [i for i, found in enumerate(tokens) if len(found) == 1 and found[0].id != UNKNOWN]
    weights = running.embed(bag, np.array([tokens[i][0].id for i in known]))[:, 0].numpy()
    if len(known) < KNOWN or not (weights.std() and tree.values[known].std()):
        return None
    return float(np.corrcoef(weights, tree.values[known])[0, 1])


def top_heights(tree: TreeScores) -> list[float]:
    """For k = 1 to 10, the mean height of the k nodes with the largest absolute scores."""
    heights = np.ones(len(tree.nodes))
    for place, node in reversed(list(enumerate(tree.nodes))):
        if node.parent is not None:
            heights[node.parent] = max(heights[node.parent], heights[place] + 1)
    # Among equal scores, as with a word worth nothing and a phrase that adds nothing, the lower.
    order = np.lexsort((heights, np.array([-node.absolute for node in tree.nodes])))
    return [float(heights[order[:k]].mean()) for k in range(1, TOP + 1)]
