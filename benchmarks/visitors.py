"""Forty visitors at once, each with their own sentence. Three are browsers; the rest speak the
browser's protocol. Every first picture is checked against Python's for the same budget."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import fidam_core as fidam
from benchmarks.common import gigabytes
from fidam_core.paths import EXAMPLES
from tests.browser.driver import Tab, chromium, server

VISITORS, BROWSERS, LONGEST_WAIT = 40, 3, 60
DRAWN = """text => {
    const labels = [...document.querySelectorAll('.st-key-heatmap [aria-label]')];
    const caption = labels.find(label => label.ariaLabel.includes(text))?.ariaLabel;
    const matrix = document.querySelector('.st-key-heatmap .js-plotly-plot')?.data?.[0].z;
    return caption && matrix?.length > 1 && [caption, matrix];
}"""


def sentences():
    rows = (EXAMPLES / "while.tsv").read_text().splitlines()[1:]
    return [
        *(EXAMPLES / "reviews.txt").read_text().splitlines(),
        *(row.split("\t")[0] for row in rows),
    ][:VISITORS]


def visit(url, text, start, everyone):
    """Stays, and keeps its job running, until everyone has a picture."""
    state = {"query_string": urlencode({"text": text}), "page_name": "sentence"}
    address, timers, drawn = url.replace("http", "ws") + "/_stcore/stream", {}, False
    with connect(address, origin=url, proxy=None, max_size=None) as socket:
        socket.send(BackMsg(rerun_script=state).SerializeToString())
        while len(everyone) < VISITORS and time.perf_counter() < start + LONGEST_WAIT:
            with suppress(TimeoutError):
                message = ForwardMsg.FromString(socket.recv(timeout=0.1))
                element = message.delta.new_element
                assert not element.exception.type, element
                assert element.alert.format != element.alert.ERROR, element
                if message.HasField("navigation"):  # a whole redraw, which sets its timers anew
                    state["page_script_hash"], timers = message.navigation.page_script_hash, {}
                if every := message.auto_rerun.interval:
                    timers[message.auto_rerun.fragment_id] = every, time.perf_counter() + every
                if (chart := element.plotly_chart).id.endswith("heatmap") and not drawn:
                    drawn, matrix = True, json.loads(chart.spec)["data"][0]["z"]
                    everyone.append((text, time.perf_counter() - start, matrix, chart.alt))
            for fragment, (every, due) in timers.items():
                if time.perf_counter() > due:
                    timers[fragment] = every, time.perf_counter() + every
                    poll = state | {"fragment_id": fragment, "is_auto_rerun": True}
                    socket.send(BackMsg(rerun_script=poll).SerializeToString())


def run():
    texts, everyone = sentences(), []
    with chromium() as browser, server() as process, ThreadPoolExecutor(VISITORS) as pool:
        tabs = [Tab(browser, process.url).open("sentence", text="Fine") for _ in range(BROWSERS)]
        start = time.perf_counter()
        visits = [
            pool.submit(visit, process.url, text, start, everyone) for text in texts[BROWSERS:]
        ]
        for tab, text in zip(tabs, texts, strict=False):
            tab.enter("Sentence", text)
        for tab, text in zip(tabs, texts, strict=False):
            seen = tab.page.wait_for_function(DRAWN, arg=text, polling=200).json_value()
            everyone.append((text, time.perf_counter() - start, seen[1], seen[0]))
        for done in visits:
            done.result()
        memory = gigabytes(process.pid)
    same = 0
    for text, _, matrix, caption in everyone:
        budget = int(re.search(r"([\d,]+) coalitions", caption)[1].replace(",", ""))
        same += np.allclose(matrix, fidam.explain(text, budget=budget).matrix, atol=1e-2)
    waits = [seconds for _, seconds, *_ in everyone]
    yield {
        "with a picture": len(everyone),
        "equal to single-user": same,
        "median s": float(np.median(waits)),
        "slowest s": max(waits),
        "server GB": memory,
    }
