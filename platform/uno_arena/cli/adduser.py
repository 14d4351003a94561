"""Make an account. The last line printed is its API token.

It works beside a running site, and before the first `serve`. To sign in to the pages, open the
link that it prints and choose a password.
"""

import argparse
import os

from uno_arena.cli.site import add_data_option, opened_site
from uno_workbench.commands.outcome import Status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the account's name")
    parser.add_argument("--admin", action="store_true", help="give it every right on the site")
    add_data_option(parser)
    parser.epilog = "example: TOKEN=$(uno-arena adduser ada | tail -n 1)"


def run(args: argparse.Namespace) -> Status:
    with opened_site(args.data):
        from django.conf import settings
        from django.db import transaction
        from django.urls import reverse

        from uno_arena.accounts.links import issue_link
        from uno_arena.accounts.models import OneTimeLink
        from uno_arena.accounts.tokens import issue_token
        from uno_arena.accounts.users import create_user
        from uno_arena.core.schema import applied_migrations
        from uno_arena.jobs.models import Installation
        from uno_arena.workflows.preparation import needs_migrating, prepare_site

        if not applied_migrations():
            prepare_site()
            place = "DATABASE_URL" if os.environ.get("DATABASE_URL") else settings.DATA_DIR
            print(f"There was no site in {place}, so a new site has been made there.")
        elif needs_migrating():
            prepare_site()
        with transaction.atomic():
            user = create_user(args.name, admin=args.admin)
            link = issue_link(OneTimeLink.Purpose.RESET, user, keeps_tokens=True)
            _, token = issue_token(user, "adduser")
        page = Installation.current().address + reverse("reset-password", args=[link])
    print(f"Made the {'admin' if args.admin else 'account'} {user.username}.")
    print(f"Choose a password at {page}")
    print("The API token, which is shown only this once:")
    print(token)
    return Status.OK
