"""Opening and changing a league, with what follows for its house bots and its ladder."""

from typing import Unpack

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.bots.house import add_house_bots
from uno_arena.ladder.results import rebuild
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import Terms, create_league, update_league
from uno_arena.matches.results import void_match


@transaction.atomic
def open_league(actor: User, *, slug: str, **terms: Unpack[Terms]) -> League:
    league = create_league(actor, slug=slug, **terms)
    add_house_bots(league)
    return league


@transaction.atomic
def change_league(actor: User, league: League, **terms: Unpack[Terms]) -> None:
    """Change a league's terms. New rules void the house bots' results and restart the ladder."""
    if update_league(actor, league, **terms):
        for match in league.matches.filter(rated=True):
            void_match(match, "The league's rules were changed.")
        rebuild(league)
