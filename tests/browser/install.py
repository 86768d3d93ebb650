"""Finds a Chromium for the tests. Run as a script, it installs one if there is none."""

import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome")


def on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


if __name__ == "__main__" and not on_path():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
