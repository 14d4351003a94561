"""Questions put to a live site's database, through `LiveSite.call`."""

from django.db import connection, transaction
from django.db.models import Count, Sum

from tests.site.factories import make_league, make_match, make_version
from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import create_user
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import withdraw
from uno_arena.jobs.models import Worker
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import rebuild
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.results import void_match
from uno_arena.operations.status import why_no_work

GAMES = 20
PLACING = 2 * GAMES


def open_contest(slug, entrants):
    """Returns the entrants' tokens."""
    league = make_league(slug, games_per_match=GAMES, placing_games=PLACING, game_budget=PLACING)
    add_house_bots(league)
    withdraw(league.versions.all(), "Not needed.")
    return [issue_token(create_user(f"{slug}-{number}"))[1] for number in range(entrants)]


def add_active_pair(slug):
    league = League.objects.get(slug=slug)
    make_version(league), make_version(league)


@transaction.atomic
def open_league_with_a_sleeper(slug, source):
    """Returns the id of its first match. It is unmeasured, as if its check had been quick."""
    league = make_league(slug, games_per_match=4, placing_games=4, game_budget=4)
    pair = [make_version(league, source=source), make_version(league)]
    return make_match(league, pair, games=1000, priority=Match.Priority.PROMPT).pk


def seconds_had(match):
    return Match.objects.get(pk=match).seconds


def close_league(slug):
    league = League.objects.get(slug=slug)
    withdraw(league.versions.all(), "Seen enough.")
    for match in league.matches.pending():
        void_match(match, "Seen enough.")


def queue_long_match():
    """Returns the id of a match, in the league "long", that no test will see the end of."""
    league = make_league("long")
    unpaired = [make_version(league, status="retired") for _ in range(2)]
    return make_match(league, unpaired, games=100_000).pk


def cancel_match(pk):
    void_match(Match.objects.get(pk=pk), "Seen enough.")


def workers(**where):
    """The process ids of those that are alive."""
    return {_pid(worker.name) for worker in Worker.objects.alive().filter(**where)}


def obstacle():
    return why_no_work()


def running(slug):
    """The id of each running match, by its worker's process id."""
    return {_pid(match["worker"]): match["id"] for match in matches(slug, status="running")}


def matches(slug, **where):
    fields = ("id", "status", "worker", "attempts", "rating_order")
    return list(Match.objects.filter(league__slug=slug, **where).values(*fields))


def is_settled(slug):
    league = League.objects.get(slug=slug)
    placed = Rating.objects.filter(games__gte=league.placing_games).values("version")
    return not (
        league.versions.filter(status="checking").exists()
        or league.versions.active().exclude(pk__in=placed).exists()
        or league.matches.pending().exists()
        or league.matches.awaiting_rating().exists()
    )


def audit(slug):
    """Checks the league's books, and returns each uploaded version's status."""
    league = League.objects.get(slug=slug)
    seats = Seat.objects.filter(match__league=league)
    assert not seats.exclude(failure=""), f"A bot was blamed: {seats.values('failure', 'cause')}"
    played = league.matches.annotate(changes=Count("rating_changes"))
    assert set(played.values_list("status", "changes")) == {("finished", 2)}
    assert sorted(played.values_list("rating_order", flat=True)) == [*range(1, len(played) + 1)]

    ratings = Rating.objects.filter(version__league=league).order_by("version")
    games = dict(seats.order_by().values_list("version").annotate(Sum("match__games")))
    assert dict(ratings.values_list("version", "games")) == games
    live = list(ratings.values_list("version", "mu", "sigma", "games"))
    rebuild(league)
    assert list(ratings.values_list("version", "mu", "sigma", "games")) == live
    return dict(league.versions.filter(bot__house=False).values_list("pk", "status"))


def _pid(worker_name):
    return int(worker_name.split(":")[1])


def empty_the_write_ahead_log():
    with connection.cursor() as cursor:
        busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
