"""What visitors may do when the app is served to others. The host sets it in the environment."""

import ipaddress
import os
from dataclasses import dataclass

from fidam_core.models import MODELS

LISTED, TRAINING, PRESENTER, DATA = (
    "FIDAM_MODELS",
    "FIDAM_TRAINING",
    "FIDAM_PRESENTER",
    "FIDAM_DATA",
)


@dataclass(frozen=True)
class Rights:
    models: tuple[str, ...]  # what the menus offer
    own_machine: bool  # may name any model, parser or folder
    may_train: bool  # and start studies
    presenter: bool = False  # whose jobs go first


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def rights(address: str | None, presenter: bool) -> Rights:
    """For a visitor to a server that listens on `address`."""
    listed = tuple(filter(None, map(str.strip, os.environ.get(LISTED, "").split(",")))) or tuple(
        MODELS
    )
    if is_loopback(address):
        return Rights(tuple(dict.fromkeys([*MODELS, *listed])), True, True, presenter)
    return Rights(listed, False, presenter or os.environ.get(TRAINING) == "1", presenter)
