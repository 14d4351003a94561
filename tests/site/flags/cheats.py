"""Bots from the field that the thresholds were chosen on, and a screening with no sandbox."""

from contextlib import nullcontext
from functools import cache
from types import ModuleType

from arena.bot.player import find_bot
from benchmarks.cheats.field import read_field
from tests.site import factories
from tests.site.factories import make_version
from uno_arena.flags import screening
from uno_arena.flags.detection.sparring import TrustedBot
from uno_arena.flags.fingerprints import files_to_take, take_fingerprint


@cache
def entry(name):
    return next(each for each in read_field("tuning") if each.name == name)


def source_of(name):
    bundle = entry(name).bundle
    return bundle.files[bundle.entry].decode()


def enter(league, name, owner=None, **options):
    return make_version(league, owner, name, source=source_of(name), **options)


def in_process(source):
    """Connects to a source that a test wrote."""
    module = ModuleType("bot")
    module.__package__ = "arena.house.master"  # The only one here that has several files.
    # The installed `master` has no `counter` of its own, as its bundle does.
    exec(source.replace("from . import", "from arena.house import"), vars(module))
    return lambda briefing: nullcontext(TrustedBot(find_bot(module), briefing))


def claim(league):
    """Returns the job of the league's next step, if one is due, and its screening."""
    row = screening.hurry(league)
    return factories.claim(row), row


def fingerprint_of(row, version):
    bundle = files_to_take(version)
    return take_fingerprint(row, version, in_process(bundle.files[bundle.entry].decode()))


def screen(league):
    """Takes every step that is due, as a worker would, and returns the league's flags."""
    while (step := claim(league))[0]:
        job, row = step
        if version := screening.next_subject(row):
            screening.store_fingerprint(job, fingerprint_of(row, version))
        else:
            screening.store_findings(job, screening.compare(row))
    return list(league.flags.all().in_order())
