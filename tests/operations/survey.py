"""What release 0.1.0 recorded of its stored site, read from today's models.

Later releases are read by `visit`. Runs in a site's process, by `LiveSite.call`.
"""

import json
from hashlib import sha256

from django.contrib.auth import authenticate

from arena.records.log import log_lines
from tests.site.factories import PASSWORD
from uno_arena.accounts.models import User
from uno_arena.accounts.tokens import user_for_token
from uno_arena.bots.models import Version
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import apply_results, rebuild
from uno_arena.ladder.season import seal
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.records import load_notes, load_record
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.standings import standings_of


def facts(token):
    """As JSON has them. House bots are left out, since each release adds its own."""
    ada = user_for_token(token)
    assert authenticate(username=ada.username, password=PASSWORD) == ada
    versions = Version.objects.filter(bot__house=False).order_by("pk")
    found = {
        "accounts": sorted(User.objects.exclude(username="house").values_list("username")),
        "leagues": [
            [league.slug, league.public, league.rule_set.preset, league.memberships.count()]
            for league in League.objects.order_by("pk")
        ],
        "versions": [
            [str(each), each.status, bytes(each.upload.data).decode(), each.upload.bundle().entry]
            for each in versions
        ],
        "ratings": [
            [rating.pk, f"{rating.mu:.9f}", f"{rating.sigma:.9f}", rating.games]
            for rating in Rating.objects.filter(version__in=versions).order_by("pk")
        ],
        "matches": [
            {
                "log": sha256("".join(log_lines(load_record(match))).encode()).hexdigest(),
                "notes": [n.text for seat in match.seats.all() for n in load_notes(ada, seat)],
            }
            for match in Match.objects.order_by("pk")
        ],
        "tournaments": [
            [[row.place, row.version.pk] for row in standings_of(tournament).rows]
            for tournament in Tournament.objects.order_by("pk")
        ],
    }
    return json.loads(json.dumps(found))


def end_every_season():
    for league in League.objects.all():
        seal(league)


def update_every_ladder():
    for league in League.objects.all():
        apply_results(league)


def rebuild_every_ladder():
    for league in League.objects.all():
        rebuild(league)
