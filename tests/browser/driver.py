"""Starting the app, and driving it in Chromium. The benchmarks use this too."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.browser.install import on_path

PATIENCE = int(os.environ.get("PATIENCE", 90_000))  # milliseconds
QUIET = """() => {
    const has = selector => document.querySelector(selector);
    const charts = [...document.querySelectorAll('[data-testid=stPlotlyChart]')];
    const busy = !has('[data-test-script-state=notRunning]') || has('[data-stale=true]')
        || has('[data-testid=stProgress], [data-testid=stSkeleton]')
        || charts.some(chart => !chart.querySelector('.main-svg'));
    if (busy || !window.quietSince) window.quietSince = performance.now();
    return performance.now() - window.quietSince > 500;
}"""
SETTINGS = {"HF_HUB_OFFLINE": "1", "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true"}
expect.set_options(timeout=PATIENCE)


@contextmanager
def server(*flags, **environment):
    """A fresh server on a free loopback port, with the model hub switched off."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "fidam_core", "--port", str(port), "--no-browser", *flags]
    process = subprocess.Popen(command, env=os.environ | SETTINGS | environment)
    process.url = f"http://localhost:{port}"
    try:
        for _ in range(3000):
            assert process.poll() is None
            try:
                urllib.request.urlopen(f"{process.url}/_stcore/health").close()
                break
            except OSError:
                time.sleep(0.02)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=on_path(), args=["--disable-gpu"])


class Tab:
    def __init__(self, browser, url, width=1366, height=768, scheme="light", **device):
        self.url, self.outside = url, []
        self.page = browser.new_page(
            viewport={"width": width, "height": height}, color_scheme=scheme, **device
        )
        self.page.set_default_timeout(PATIENCE)
        self.page.on("request", self._note)

    def _note(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "localhost":
            self.outside.append(request.url)

    def open(self, path="", **query):
        self.page.goto(f"{self.url}/{path}?{urlencode(query)}")
        return self.settle()

    def settle(self):
        """Wait until nothing is running, and check that nothing has crashed."""
        self.page.evaluate("window.quietSince = 0")
        self.page.wait_for_function(QUIET, polling=50)
        assert not self.page.get_by_test_id("stException").count()
        assert "Something went wrong" not in self.text
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    @property
    def query(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.page.url).query).items()}

    def enter(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Control+Enter" if "\n" in text else "Enter")

    def type(self, label, text):
        self.enter(label, text)
        return self.settle()

    def pick(self, label, option):
        menu = self.page.get_by_role("combobox", name=label).first
        menu.scroll_into_view_if_needed()
        self.page.wait_for_timeout(150)  # a scroll closes an open menu
        menu.click()
        self.page.get_by_role("option", name=option).first.click()

    def choose(self, label, option):
        self.pick(label, option)
        return self.settle()

    def click(self, text, exact=True):
        self.page.get_by_text(text, exact=exact).locator("visible=true").last.click()
        return self.settle()

    def upload(self, path, index=0):
        self.page.locator("input[type=file]").nth(index).set_input_files(path)
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=re.compile(rf"\b{label}$")).click()
        return started.value.path().read_bytes()

    def plot(self, name):
        return self.page.locator(f".st-key-{name} .js-plotly-plot")

    def trace(self, name, trace):
        return self.plot(name).evaluate(
            "(plot, name) => plot.data.find(t => t.name === name)", trace
        )

    def matrix(self, name="heatmap"):
        return np.array(self.trace(name, "scores")["z"])

    def click_cell(self, name, row, column):
        self.plot(name).scroll_into_view_if_needed()
        x, y = self.plot(name).evaluate(
            """(plot, [row, column]) => {
                const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
                return [box.x + xaxis._offset + xaxis.l2p(column),
                        box.y + yaxis._offset + yaxis.l2p(row)];
            }""",
            [row, column],
        )
        self.page.mouse.move(x + 9, y + 5)
        self.page.wait_for_timeout(150)
        self.page.mouse.click(x + 9, y + 6)
        return self.settle()
