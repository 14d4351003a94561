"""Remembers the site and token that `login` was given."""

import json
import re
import sys
import tempfile
from pathlib import Path

from platformdirs import PlatformDirs
from platformdirs.unix import Unix

from sandbox.text import decode_text
from uno_workbench.remote.client import Client, site_address


class NoLoginError(Exception):
    """No usable login has been saved."""


def is_token(text: str) -> bool:
    """Whether the text could be a token, and so is safe to send in a header."""
    return re.fullmatch(r"[!-~]{1,500}", text) is not None


def login_file() -> Path:
    # macOS uses ~/.config too, as most command-line tools do there.
    folders = PlatformDirs if sys.platform == "win32" else Unix
    return folders("uno-arena", appauthor=False, roaming=True).user_config_path / "login.json"


def save_login(client: Client) -> None:
    """Replace the saved login in one step, with a file that only its owner can read."""
    path = login_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        json.dump({"url": client.url, "token": client.token}, draft)
    Path(draft.name).replace(path)


def load_login() -> Client:
    cure = "Run `uno-arena login URL` first."
    try:
        saved = json.loads(decode_text(login_file().read_bytes()))
        if is_token(saved["token"]):
            return Client(site_address(saved["url"]), saved["token"])
    except FileNotFoundError:
        raise NoLoginError(f"You have not logged in to a site. {cure}") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise NoLoginError(f"The login saved in {login_file()} can't be read. {cure}")
