"""Recognising a study's record among saved files."""

import json

from fidam_core.errors import InputError
from fidam_core.records import FORMAT
from fidam_core.studies import STUDIES, Record


def read_study(source: str) -> Record | None:
    """None if this is not what `fidam study` writes."""
    try:
        record = json.loads(source)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or str(record.get("study")) not in STUDIES:
        return None
    if record.get("format") != FORMAT:
        raise InputError(
            f"This study is not in format {FORMAT}. Upgrade FIDAM Explorer to open it."
        )
    return record
