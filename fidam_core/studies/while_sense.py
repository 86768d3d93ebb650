"""Is “while” a contrast? A model reads it so where its parent node outscores the word."""

from fidam_core.corpus.reading import read_labelled
from fidam_core.errors import InputError
from fidam_core.paths import EXAMPLES
from fidam_core.studies import Plan, Record
from fidam_core.studies.adversative import around
from fidam_core.studies.grid import rounded
from fidam_core.studies.sentences import revisions, score_all


def while_sense(plan: Plan) -> Record:
    texts, senses = (
        (list(plan.texts), None) if plan.texts else read_labelled(EXAMPLES / "while.tsv")
    )
    rows: list[Record] = [
        {"text": text, "sense": senses and senses[k], "scores": {}}
        for k, text in enumerate(texts)
        if "while" in text.lower()
    ][: plan.size]
    for model in plan.sentiment_models() if rows else []:
        trees = score_all([row["text"] for row in rows], model, plan.scheduler)
        for row, tree in zip(rows, trees, strict=True):
            if tree and (use := next(around(tree, "while"), None)):
                parent, own = use[0], use[1] or 0.0
                scores = {"parent": rounded(parent), "own": rounded(own), "contrast": parent > own}
                row["scores"][model] = scores
    if not (rows := [row for row in rows if row["scores"]]):
        raise InputError("No sentence has the word “while” beside other words. Type one that does.")
    right = {
        model: sum(row["scores"][model]["contrast"] == (row["sense"] == "contrast") for row in rows)
        for model in (plan.sentiment_models() if senses else [])
    }
    return {"rows": rows, "right": right, "models": revisions(plan.sentiment_models())}
