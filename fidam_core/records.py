"""Records of how a model or a result was made, stored as versioned JSON."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fidam_core.errors import InputError

FORMAT = 1
CARD = "card.json"


def write_record(path: Path, command: str, **fields: Any) -> dict[str, Any]:
    """Store `fields` with the command and library versions that made them, atomically."""
    record = {
        "format": FORMAT,
        "command": command,
        "made_with": {"python": platform.python_version(), "torch": version("torch")},
        **fields,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.write_text(json.dumps(record, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    os.replace(draft, path)
    return record


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read ({error}). Make it again.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(
            f"{path.name} is not in format {FORMAT}. If a newer FIDAM Explorer made it, upgrade."
        )
    return record
