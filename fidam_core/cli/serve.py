"""`fidam` alone opens the app."""

import os
import secrets
import socket
from typing import Annotated

import typer

from fidam_core import serving
from fidam_core.cli.flags import Data
from fidam_core.paths import APP

EVERYWHERE = ("0.0.0.0", "::")


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 serves a class on your network.")
    ] = "localhost",
    models: Annotated[
        str, typer.Option(help="For a class: the models to offer, with commas.")
    ] = "",
    allow_training: Annotated[
        bool, typer.Option(help="Let a class train and run studies.")
    ] = False,
    data: Data = None,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
) -> None:
    """FIDAM Explorer shows which words a language model reads together.

    With no command, it opens the app.
    """
    if context.invoked_subcommand:
        return
    settings = {serving.LISTED: models, serving.TRAINING: "1" * allow_training, serving.DATA: data}
    os.environ.update({name: str(value) for name, value in settings.items() if value})
    flags = ["--server.port", str(port), "--server.address", host]
    flags += ["--server.headless", "true"] * (not browser)
    if host != "localhost":
        names = _own_addresses() if host in EVERYWHERE else [host]
        allowed = [*names, "localhost", "127.0.0.1", socket.gethostname()]
        flags += [word for name in allowed for word in ("--server.allowedHosts", name)]
        flags += ["--browser.serverAddress", names[0]]
    if not serving.is_loopback(host):
        key = os.environ.setdefault(serving.PRESENTER, secrets.token_urlsafe(12))
        addresses = [
            f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}" for name in names
        ]
        print("The class joins at:  " + "  or  ".join(addresses))
        print(f"The presenter opens: {addresses[0]}/?presenter={key}", flush=True)
        flags += ["--logger.hideWelcomeMessage", "true"]

    from streamlit.web.cli import main

    main(["run", str(APP / "app.py"), *flags], prog_name="streamlit")


def _own_addresses() -> list[str]:
    """This machine's addresses on its networks, read from its interfaces. Nothing is sent."""
    import psutil

    found = [
        address.address
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family == socket.AF_INET and not serving.is_loopback(address.address)
    ]
    return found or ["localhost"]
