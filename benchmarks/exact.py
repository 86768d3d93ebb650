"""Exact SII on the Dyck LSTM. Seconds are the median over three strings."""

import warnings
from statistics import median

import numpy as np
import shapiq
import torch

import fidam_core as fidam
from benchmarks.common import dyck_strings, game_of, peak_gigabytes, timed
from fidam_core.game import members

CALL = "import fidam_core as fidam; fidam.explain('{}', 'dyck-lstm', budget='exact')"


def plain_game(text):
    """The same model, called in batches with torch's fused LSTM."""
    game = game_of(text, "dyck-lstm")
    net = game.model.net

    @torch.no_grad()
    def value(kept):
        ids = torch.from_numpy(game.removal.inputs(kept))
        return torch.cat([net(net.embedding(part)) for part in ids.split(1024)]).numpy()

    return value


def with_shapiq(text):
    with warnings.catch_warnings(action="ignore"):
        shapiq.ExactComputer(game=plain_game(text), n_players=len(text))("SII", order=2)


def calls_alone(text):
    value = plain_game(text)
    for block in np.arange(2 ** len(text)).reshape(-1, 2**14):
        value(members(block, len(text)))


def run():
    fidam.explain("([])[]", "dyck-lstm")
    for length, name, peer in (
        (14, "shapiq's ExactComputer", with_shapiq),
        (20, "plain calls alone", calls_alone),
    ):
        texts = dyck_strings(length, 3)
        ours = median(timed(fidam.explain, text, "dyck-lstm", budget="exact")[0] for text in texts)
        theirs = median(timed(peer, text)[0] for text in texts)
        small, large = (peak_gigabytes("-c", CALL.format(text)) for text in ("()", texts[0]))
        yield {
            "symbols": length,
            "ours": ours,
            "peer": f"{theirs:.3g} ({name})",
            "ratio": theirs / ours,
            "extra GB": large - small,
        }
