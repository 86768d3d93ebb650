"""Seconds in a real browser, and on the command line. Warm figures are the median of three."""

import subprocess
import sys
import time
from statistics import median

from tests.browser.driver import Tab, chromium, server

OPENINGS = ("Sadly", "Somehow", "Honestly", "Frankly", "Oddly", "Happily", "Perhaps")
ENDINGS = ("story", "script", "music")
DRAWN = """([word, names]) => names.every(name =>
    document.querySelector(`.st-key-${name} .js-plotly-plot`)?.textContent.includes(word))"""
METHODS = (
    "sii",
    "stii",
    "group-ablation",
    "archipelago",
    "hessian",
    "hessian-input",
    "integrated-hessians",
)


def until(tab, start, word, *names):
    tab.page.wait_for_function(DRAWN, arg=[word, names], polling=20)
    return time.perf_counter() - start


def run():
    for arguments in (
        ["--help"],
        ["explain", "([])", "--model", "dyck-lstm"],
        ["explain", "Not bad."],
    ):
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "fidam_core", *arguments], check=True, capture_output=True
        )
        yield {"step": f"`fidam {' '.join(arguments)}`", "seconds": time.perf_counter() - start}
    with chromium() as browser:
        tab, start = Tab(browser, ""), time.perf_counter()
        with server() as process:
            tab.url = process.url
            tab.page.goto(process.url)
            yield {"step": "launch to Start drawn", "seconds": until(tab, start, "(", "heatmap")}
            for method, opening in zip(METHODS, OPENINGS, strict=True):
                seconds = []
                tab.open("sentence", method=method, text="Fine")
                for ending in ENDINGS:
                    tab.enter("Sentence", f"{opening} the {ending} is not as good as the last one.")
                    seconds.append(
                        until(
                            tab,
                            time.perf_counter(),
                            ending,
                            "heatmap",
                            "constituency-0",
                            "dependency-0",
                        )
                    )
                yield {
                    "step": f"12 words to heatmap and both trees, {method}",
                    "seconds": median(seconds),
                }
            tab.open(
                "sentence",
                method="group-ablation",
                text="Sadly the story is not as good as the last one.",
            )
            seconds = []
            for score, word in (
                ("Absolute", "strong"),
                ("Signed", "towards"),
                ("Absolute", "strong"),
            ):
                tab.page.get_by_text(score, exact=True).click()
                seconds.append(until(tab, time.perf_counter(), word, "constituency-0"))
                tab.settle()
            yield {"step": "a change of view", "seconds": median(seconds)}
