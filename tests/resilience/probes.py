"""Questions put to a live site's database, through `LiveSite.call`."""

from unittest import mock

from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Count, Sum

from tests.site.factories import job_of, make_league, make_match, make_version
from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import create_user
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.jobs import dispatcher
from uno_arena.jobs.celery import app
from uno_arena.jobs.models import Job, Worker
from uno_arena.ladder.models import Rating
from uno_arena.ladder.results import rebuild
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.queue import retryable
from uno_arena.matches.results import void_match
from uno_arena.operations.status import why_no_work
from uno_arena.practice.models import PracticeGame, Trial
from uno_arena.reviews.models import Review

GAMES = 20
PLACING = 2 * GAMES
TO_DO = ["waiting", "sent", "running"]
_JOB_COLUMNS = ("state", "worker", "attempts", "queue")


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
    return make_match(league, pair, games=100).pk


def seconds_had(match):
    return Match.objects.get(pk=match).seconds


def close_league(slug):
    league = League.objects.get(slug=slug)
    withdraw(league.versions.all(), "Seen enough.")
    for match in league.matches.pending():
        void_match(match, "Seen enough.")


def queue_long_matches(count):
    """Returns the ids of matches, in the league "long", that no test will see the end of."""
    league = make_league("long", games_per_match=GAMES, placing_games=GAMES, game_budget=GAMES)
    make_version(league)
    unpaired = [make_version(league, status="retired") for _ in range(2)]
    return [make_match(league, unpaired, games=100_000).pk for _ in range(count)]


def workers(**where):
    """The process ids of those that are alive."""
    return {_pid(worker.name) for worker in Worker.objects.alive().filter(**where)}


def obstacle():
    return why_no_work()


def running(slug):
    """The process id of each running match's worker, by the match's id."""
    found = matches(slug, status="running")
    return {match["id"]: _pid(match["worker"]) for match in found if match["state"] == "running"}


def matches(slug, **where):
    """Each with the columns of its job. `where` may also ask for `attempts` or a `queue`."""
    of_job = {name: where.pop(name) for name in list(where) if name.startswith(_JOB_COLUMNS)}
    found = Match.objects.filter(league__slug=slug, **where).with_job(**of_job)
    return [
        {"id": match.pk, "status": match.status, "rating_order": match.rating_order}
        | {name: getattr(job_of(match), name) for name in _JOB_COLUMNS}
        for match in found
    ]


def jobs(**where):
    return list(Job.objects.filter(**where).order_by("pk").values())


def upload_and_lose_the_message(slug):
    """Returns the version's id, or None if another process's dispatcher sent its job first."""
    with mock.patch.object(app, "send_task") as lost:
        version = make_version(League.objects.get(slug=slug), status="checking")
    sent = [call.args[1] for call in lost.call_args_list]
    return version.pk if (job_of(version).pk,) in sent else None


def send_every_job_again():
    """Whatever state they are in. Returns how many messages that was."""
    return sum(dispatcher.send(job.kind, job.queue, job.pk) for job in Job.objects.all())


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


def is_checked(version):
    return Version.objects.filter(pk=version, status="active").exists()


def upgrade():
    """Returns the unfinished jobs."""
    call_command("migrate", verbosity=0)
    return jobs(ended_at=None)


def retryable_matches():
    return [match.pk for match in retryable()]


def ask_for_no_more_games():
    League.objects.update(placing_games=1, game_budget=1)


def upgraded_results():
    """What became of the upload, trial, table and review that release 0.2.0 left waiting."""
    return [
        Version.objects.get(pk=33).status,
        bool(Trial.objects.get(pk=3).match),
        len(PracticeGame.objects.get(pk=5, status="your-turn").choices) > 2,
        Review.objects.get(pk=4).done,
    ]
