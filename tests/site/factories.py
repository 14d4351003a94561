"""Rows for tests, made without a sandbox. Matches are refereed for real, in this process."""

import hashlib
from collections import deque
from itertools import count
from types import ModuleType

from django.utils import timezone

import arena.referee.match
from arena.bot.player import Player, find_bot
from arena.engine.choices import Failure
from arena.records.record import Record
from arena.referee.leg import BotFailed, briefing, play_leg
from arena.rules import Rules
from sandbox.bundle import Bundle
from sandbox.host.report import BotReport, Outcome
from sandbox.limits import Limits
from uno_arena.accounts.users import create_user
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.bots.uploads import store_version
from uno_arena.core import leases
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.queue import queue_match
from uno_arena.matches.results import finish_match

PASSWORD = "a long test password"
SOURCE = "def play(view):\n    return view.moves[0]\n"

_numbers = count(1)


def make_user(name=None, **fields):
    return create_user(name or f"user{next(_numbers)}", PASSWORD, **fields)


def make_league(slug=None, **fields):
    """It has no house bots: `bots.house.add_house_bots` adds them."""
    slug = slug or f"league{next(_numbers)}"
    for key, value in fields.items():
        if isinstance(value, Rules | Limits):
            fields[key] = value.as_dict()
    return League.objects.create(slug=slug, **{"name": slug.capitalize(), **fields})


def make_version(league, owner=None, name=None, *, source=SOURCE, status="active", **fields):
    """The next version of that bot, which by default is a new bot of a new owner."""
    owner = owner or make_user()
    join(owner, league)
    bot, _ = league.bots.get_or_create(owner=owner, name=name or f"bot{next(_numbers)}")
    if status == "active":
        withdraw(bot.versions.all(), "Replaced by a later version.")
    data = source.encode()
    version = Version(
        league=league,
        status=status,
        filename="bot.py",
        size=len(data),
        sha256=hashlib.sha256(data).hexdigest(),
        **fields,
    )
    return store_version(bot, version, data, Bundle({"bot.py": data}, "bot.py").pack())


def make_match(league, versions=None, *, games=4, **options):
    """A queued match. `options` are those of `queue_match`."""
    versions = versions or [make_version(league) for _ in range(league.bots_per_match)]
    return queue_match(league, versions, games=games, **options)


def claim(match):
    """This very match, whatever else is in the queue."""
    started = {"status": "running", "started_at": timezone.now()}
    return leases.take(Match.objects.filter(status="queued"), match.pk, "test", **started)


def play(match, **options):
    """Finishes a queued match, but doesn't rate it. `options` are those of `outcome_of`."""
    finish_match(claim(match), outcome_of(match, **options))
    match.refresh_from_db()
    return match


def outcome_of(match, *, failing=None, notes=None, seconds=1.0):
    """Plays the versions' own sources, which a test wrote.

    `failing` maps positions to a failure, such as "crash": they forfeit every game.
    `notes` maps positions to the notes that their reports carry.
    """
    failing, notes = failing or {}, notes or {}
    versions = [seat.version for seat in match.seats.all()]
    names = tuple(version.bot.name for version in versions)
    plan = arena.referee.match.Match(match.seed, match.rule_set, names, match.games)
    games, decisions = [], [0] * len(versions)
    for leg in range(plan.legs):
        seating = plan.seating(leg)
        connections = [
            _Direct(versions[position], briefing(plan, leg, seat), failing.get(position))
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


class _Direct:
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
