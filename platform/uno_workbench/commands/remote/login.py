"""Remember a site and your API token, for `submit`.

Make a token on the site's account page. It is asked for at a prompt, or read from standard
input, so that it stays out of the shell's history.
"""

import argparse
import getpass
import sys

from sandbox.text import decode_text
from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.remote.client import AddressError, Client, RefusedError, SiteError, site_address
from uno_workbench.remote.credentials import is_token, login_file, save_login


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="the site's address")
    parser.add_argument("--token", help="the API token (default: ask for it)")
    parser.epilog = "example: uno-arena login http://127.0.0.1:8000"


def run(args: argparse.Namespace) -> Status:
    try:
        url = site_address(args.url)
        token = (args.token or _ask_for_token(url)).strip()
        if not is_token(token):
            raise CommandError(f"That is not an API token. Make one at {url}/account/.")
        client = Client(url, token)
        username = client.username()
        save_login(client)
    except (AddressError, RefusedError) as error:
        raise CommandError(str(error)) from error
    except SiteError as error:
        raise CommandError(str(error), Status.HOST_FAULT) from error
    except OSError as error:
        message = f"The login can't be saved in {login_file()}: {error.strerror}."
        raise CommandError(message, Status.HOST_FAULT) from error
    print(printable(f"Logged in to {url} as {username}. The token is kept in {login_file()}."))
    return Status.OK


def _ask_for_token(url: str) -> str:
    if not sys.stdin.isatty():
        # The last line, so that what `adduser` prints can be piped in whole.
        return decode_text(sys.stdin.buffer.read(2**16)).strip().rpartition("\n")[2]
    try:
        return getpass.getpass(f"API token (make one at {url}/account/): ")
    except EOFError:
        return ""
