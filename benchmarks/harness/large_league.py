"""A league of any size, written straight into the database, and the pages that show it."""

import random
from collections import Counter
from datetime import timedelta
from itertools import count, islice

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

import arena.referee.match
from arena.records.record import Record
from arena.rules import REVISION
from sandbox.intake import house_bundle
from uno_arena.accounts.models import User
from uno_arena.bots.models import Bot, Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.storage import save_upload
from uno_arena.entrants.models import Entrant
from uno_arena.ladder.models import Ladder, Rating, RatingChange
from uno_arena.leagues.models import League
from uno_arena.matches.models import Career, Match, Seat, StoredRecord

#: One bot sits in this share of all matches, as a house bot may, so its history grows too.
BUSIEST_SHARE = 0.05
_ROWS_AT_ONCE = 2000


@transaction.atomic
def fill(league: League, bots: int, matches: int) -> tuple[User, dict[str, str]]:
    """Fills the league. Returns one of its authors, and the address of each page by its name."""
    rng = random.Random(0)
    versions = _enter(league, bots)
    busiest, settled, *_, newcomer = versions
    skills = {version: rng.gauss(25, 3) for version in versions[:-1]}
    games = _play(league, matches, skills, rng)
    Rating.objects.bulk_create(
        Rating(version=version, mu=mu, sigma=0.2, games=games[version], noted_rank=1)
        for version, mu in skills.items()
    )
    Career.objects.bulk_create(
        Career(version=version, games=games[version], rounds=20 * games[version], decisions=1)
        for version in skills
    )
    Ladder.objects.update_or_create(league=league, defaults={"applied": matches})

    middle = league.matches.latest("pk").pk - matches // 2
    match = league.matches.filter(seats__version=settled).latest("pk")
    StoredRecord.objects.create(match=match, data=_record(league).pack())
    bundle = house_bundle("counter")
    save_upload(settled, Pieces(bundle.files[bundle.entry], bundle))
    ladder, listing = (reverse(name, args=[league.slug]) for name in ("league", "league-matches"))
    return settled.bot.entrant.contact, {
        "front page": reverse("home"),
        "ladder": ladder,
        "ladder, middle page": f"{ladder}?page={bots // 50 + 1}",
        "ladder, search": f"{ladder}?q=bot1",
        "matches under way": reverse("league-activity", args=[league.slug]),
        "matches": listing,
        "matches, middle page": f"{listing}?before={middle}",
        "matches of the busiest bot": f"{listing}?version={busiest.pk}",
        "bot": reverse("bot", args=[settled.bot_id]),
        "bot, the busiest": reverse("bot", args=[busiest.bot_id]),
        "bot, being placed": reverse("bot", args=[newcomer.bot_id]),
        "source": reverse("version", args=[settled.pk]),
        "match": reverse("match", args=[match.pk]),
        "replay": reverse("replay", args=[match.pk, 1]),
        "whole game": reverse("transcript", args=[match.pk, 1]),
        "upload": reverse("upload", args=[league.slug]),
        "rules": reverse("league-rules", args=[league.slug]),
        "leagues": reverse("leagues"),
        "account": reverse("account"),
    }


def _enter(league: League, bots: int) -> list[Version]:
    owners = User.objects.bulk_create(User(username=f"author{league.pk}-{n}") for n in range(bots))
    entrants = Entrant.objects.bulk_create(Entrant(league=league, contact=user) for user in owners)
    entered = Bot.objects.bulk_create(
        Bot(league=league, entrant=entrant, name=f"bot{n}") for n, entrant in enumerate(entrants)
    )
    return Version.objects.bulk_create(
        Version(bot=bot, league=league, number=1, status=Version.Status.ACTIVE, size=0)
        for bot in entered
    )


def _play(
    league: League, matches: int, skills: dict[Version, float], rng: random.Random
) -> Counter[Version]:
    """Stores made-up results, one every ten seconds up to now, and counts each version's games."""
    versions, size = list(skills), league.games_per_match
    games: Counter[Version] = Counter()
    start, orders = timezone.now() - timedelta(seconds=10 * matches), count(1)
    for done in range(0, matches, _ROWS_AT_ONCE):
        rows, seats, changes = [], [], []
        for order in islice(orders, min(_ROWS_AT_ONCE, matches - done)):
            table = rng.sample(versions, 2)
            if rng.random() < BUSIEST_SHARE and versions[0] not in table:
                table[0] = versions[0]
            wins = rng.randint(0, size)
            match = Match(
                league=league,
                status=Match.Status.FINISHED,
                rules=league.rules,
                limits=league.limits,
                revision=REVISION,
                games=size,
                finished_at=start + timedelta(seconds=10 * order),
                packed_ranks=b"\0\1" * wins + b"\1\0" * (size - wins),
                rating_order=order,
            )
            rows.append(match)
            for position, (version, won) in enumerate(zip(table, (wins, size - wins), strict=True)):
                games[version] += size
                mu = skills[version]
                seats.append(
                    Seat(match=match, position=position, version=version, games=size, wins=won)
                )
                changes.append(
                    RatingChange(
                        match=match,
                        version=version,
                        order=order,
                        mu_before=mu,
                        sigma_before=0.2,
                        mu=rng.gauss(mu, 0.1),
                        sigma=0.2,
                        games=games[version],
                    )
                )
        Match.objects.bulk_create(rows)
        Seat.objects.bulk_create(seats)
        RatingChange.objects.bulk_create(changes)
    return games


def _record(league: League) -> Record:
    """Real games, in which both bots always take the first move on offer."""
    plan = arena.referee.match.Match("pages", league.rule_set, ("a", "b"), league.games_per_match)
    games = [plan.new_game(board, leg) for board in range(plan.boards) for leg in range(plan.legs)]
    for game in games:
        game.advance()
        while not game.over:
            game.choose(0)
            game.advance()
    return Record(plan, (game.result() for game in games))
