"""Set a site up through the product's own operations. Bots play in this process, unsandboxed."""

import io
from collections import deque
from itertools import count
from types import ModuleType

from django.db import transaction

from arena.bot.player import Player, find_bot
from arena.engine.choices import Failure
from arena.records.record import Record
from arena.referee.leg import BotFailed, briefing, play_leg
from sandbox.host.report import BotReport, Outcome
from uno_arena.accounts.users import create_user
from uno_arena.bots.lifecycle import record_verdict, retire
from uno_arena.bots.uploads import upload
from uno_arena.classroom.invites import accept_invite
from uno_arena.classroom.roster import Person, import_roster
from uno_arena.entrants.access import entrant_of
from uno_arena.jobs import leases
from uno_arena.jobs.models import Job
from uno_arena.leagues.members import set_role
from uno_arena.leagues.models import Membership
from uno_arena.leagues.setup import create_league
from uno_arena.matches.queue import queue_match, start_match
from uno_arena.matches.results import finish_match

PASSWORD = "a long test password"
SOURCE = "def play(view):\n    return view.moves[0]\n"

_numbers = count(1)


def make_user(name=None, **fields):
    return create_user(name or f"user{next(_numbers)}", PASSWORD, **fields)


def make_league(slug=None, organiser=None, **terms):
    """Opened by `organiser`, by default a new one. It has no house bots until they are added."""
    slug = slug or f"league{next(_numbers)}"
    organiser = organiser or create_user(f"organiser{next(_numbers)}")
    organiser.is_organiser = True
    organiser.save(update_fields=["is_organiser"])
    return create_league(organiser, slug=slug, **{"name": slug.capitalize(), **terms})


def make_staff(league, user):
    set_role(league.created_by, league, user, Membership.Role.STAFF)
    return user


def add_student(league, name, user=None, **details):
    """Puts someone on the roster. With a `user`, they have also used their invite."""
    (row,) = import_roster(league.created_by, league, [Person(name, **details)]).added
    if user:
        accept_invite(user, row.invite_code)
    return row


@transaction.atomic  # Or a live site's workers could take the check first.
def make_version(
    league, owner=None, name=None, *, source=None, status="active", received_at=None, **verdict
):
    """Uploads a bot's next version and brings it to `status`. By default, bot and owner are new.

    No sandbox runs: `verdict` gives the check's `message`, `warnings` and `output`.
    """
    owner = owner or create_user(f"user{next(_numbers)}")
    name = name or f"bot{next(_numbers)}"
    if not league.public:
        accept_invite(owner, league.invite_code)
    if source is None:
        # The same bytes again would make no new version.
        source = (
            SOURCE
            + "\n"
            * league.versions.filter(bot__entrant=entrant_of(owner, league), bot__name=name).count()
        )
    file = io.BytesIO(source.encode())
    version, new = upload(owner, league, name, file, "bot.py", received_at=received_at)
    assert new
    if status != "checking":
        record_verdict(claim(version), ok=status != "rejected", **{"message": "", **verdict})
    if status == "retired":
        retire(owner, version)
    version = league.versions.select_related("bot__entrant__contact").get(pk=version.pk)
    assert version.status == status, version.message or version.retired_reason
    return version


def make_match(league, versions=None, *, games=4, **options):
    """A queued match. `options` are those of `queue_match`."""
    versions = versions or [make_version(league) for _ in range(league.bots_per_match)]
    return queue_match(league, versions, games=games, **options)


_JOB_KINDS = {
    "version": Job.Kind.CHECK,
    "match": Job.Kind.MATCH,
    "trial": Job.Kind.TRIAL,
    "table": Job.Kind.REPLY,
    "review": Job.Kind.REVIEW,
    "screening": Job.Kind.SCREENING,
}


def jobs_of(row):
    """Those of a version, a match or any other subject, finished or not, oldest first."""
    return Job.objects.of(_JOB_KINDS[row._meta.model_name], row.pk).order_by("pk")


def job_of(row):
    return jobs_of(row).last()


def claim(row, worker="test"):
    """Takes this very subject's job, whatever else waits. None if it is held, or finished."""
    job = leases.take(jobs_of(row).filter(state__in=["waiting", "sent"]), worker)
    if job and job.kind == Job.Kind.MATCH:
        start_match(job)
    return job


def play(match, **options):
    """Finishes a queued match, but doesn't rate it. `options` are those of `outcome_of`."""
    finish_match(claim(match), outcome_of(match, **options))
    match.refresh_from_db()
    return match


def plan_of(match):
    """The match as the referee is given it."""
    names = tuple(seat.version.bot.name for seat in match.seats.select_related("version__bot"))
    return match.plan(names)


def outcome_of(match, *, failing=None, notes=None, seconds=1.0):
    """Plays the versions' own sources, which a test wrote.

    `failing` maps positions to a failure, such as "crash": they forfeit every game.
    `notes` maps positions to the notes that their reports carry.
    """
    failing, notes = failing or {}, notes or {}
    versions = [seat.version for seat in match.seats.all()]
    plan = plan_of(match)
    games, decisions = [], [0] * len(versions)
    for leg in range(plan.legs):
        seating = plan.seating(leg)
        connections = [
            _InProcessBot(versions[position], briefing(plan, leg, seat), failing.get(position))
            for seat, position in enumerate(seating)
        ]
        games += play_leg(plan, leg, connections)
        for position, connection in zip(seating, connections, strict=True):
            decisions[position] += connection.decisions
    reports = tuple(
        BotReport(
            failure=Failure(failing[position]) if position in failing else None,
            cause=f"A test made it fail: {failing[position]}." if position in failing else "",
            cpu_seconds=asked / 10_000,
            decisions=asked,
            notes=tuple(notes.get(position, ())),
        )
        for position, asked in enumerate(decisions)
    )
    return Outcome(Record(plan, games), reports, seconds)


class _InProcessBot:
    def __init__(self, version, briefing, failure):
        bundle = version.upload.bundle()
        module = ModuleType("bot")
        exec(bundle.files[bundle.entry], vars(module))
        self._player = Player(
            find_bot(module), briefing, time_left=lambda _: 0.0, on_trouble=lambda *_: None
        )
        self._batches = deque()
        self._failure = failure
        self.decisions = 0

    def ask(self, batch, decisions):
        self._batches.append(batch)
        self.decisions += decisions

    def answers(self):
        if self._failure:
            raise BotFailed(Failure(self._failure))
        return b"".join(self._player.answer(self._batches.popleft()))
