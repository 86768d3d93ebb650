"""Where the app's files are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

#: The folder that holds app.py, pages/, assets/ and .streamlit/.
APP = _PACKAGE / "app" if (_PACKAGE / "app" / "app.py").exists() else _PACKAGE.parent
ASSETS = APP / "assets"
MODELS = ASSETS / "models"
RESULTS = ASSETS / "results"
EXAMPLES = ASSETS / "examples"
