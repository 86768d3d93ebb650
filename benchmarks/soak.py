"""Ten minutes of rapid changes in one tab. After each burst, the first fresh picture must be of the
newest input."""

import random
import time

import psutil

from benchmarks.common import gigabytes
from benchmarks.visitors import sentences
from tests.browser.driver import Tab, chromium, server

MINUTES = 10
#: Once the server has the new text, the heatmap's words if it is not greyed out as stale.
SHOWN = """text => {
    if (new URLSearchParams(location.search).get('text') !== text) return null;
    const plot = document.querySelector('.st-key-heatmap:not([data-stale=true]) .js-plotly-plot');
    const busy = !document.querySelector('[data-test-script-state=notRunning]');
    return !busy && plot?.layout?.xaxis.ticktext.join('');
}"""


def run():
    rng, changes, stale = random.Random(0), 0, 0
    with chromium() as browser, server() as process:
        tab, start = Tab(browser, process.url).open("sentence"), time.monotonic()
        for minute in range(2, MINUTES + 1, 2):
            while time.monotonic() < start + 60 * minute:
                for _ in range(rng.randint(1, 4)):
                    changes += 1
                    tab.enter("Sentence", text := f"{rng.choice(sentences())} {changes}")
                    time.sleep(rng.random() * 0.6)
                words = tab.page.wait_for_function(SHOWN, arg=text, polling=100).json_value()
                stale += words != text.replace(" ", "")
            threads = psutil.Process(process.pid).num_threads()
            yield {
                "minute": minute,
                "changes": changes,
                "stale": stale,
                "server GB": gigabytes(process.pid),
                "threads": threads,
            }
