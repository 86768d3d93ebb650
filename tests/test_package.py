import zipfile

from hatchling.builders.wheel import WheelBuilder

from fidam_core.paths import APP
from tests.conftest import python

OUTSIDE = """
import fidam_core as fidam
from fidam_core.paths import APP
print(APP, *sorted(path.name for path in APP.iterdir()), fidam.explain("([])", "dyck-lstm").arr)
"""


def test_the_wheel_is_one_package_that_works_outside_the_checkout(tmp_path, monkeypatch):
    (wheel,) = WheelBuilder(str(APP)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as files:
        files.extractall(site := tmp_path / "site")
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["fidam_core"]
    monkeypatch.chdir(site)
    assert python(OUTSIDE) == f"{site / 'fidam_core' / 'app'} .streamlit app.py assets pages 1.0\n"
