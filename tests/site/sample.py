"""A small site with something in every table, made without a sandbox."""

import io
from types import SimpleNamespace

from arena.rules import Rules
from sandbox.host.report import Note
from tests.site.factories import (
    SOURCE,
    add_student,
    make_league,
    make_match,
    make_user,
    make_version,
    play,
)
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.entries import choose_final_entry
from uno_arena.classroom.models import Course
from uno_arena.jobs.models import Installation
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import Match
from uno_arena.practice.by_hand import LEFT, end_game, start_game
from uno_arena.practice.trials import start_trial
from uno_arena.tournaments import planning
from uno_arena.tournaments.models import Tournament
from uno_arena.workflows.tournaments import advance

PRINTED = "<b>naïve</b> \x1b[31m 牌\n"


def make_sample(slug="main", *, public=True):
    """Ada's and Bob's bots have played a rated match and a final. Ada's bot has two versions."""
    ada, bob, staff = (make_user(f"{name}-{slug}") for name in ("ada", "bob", "staff"))
    league = make_league(slug, staff, public=public, shows_names=True, rules=Rules(rounds=2))
    Course.objects.create(cohort=league.cohort, slug=slug, name="Uno")
    league.criteria.create(title="Style", points=2)
    add_student(league, "Zoë", email="zoe@example.org")
    old = make_version(league, ada, "first", source=f"# An older one.\n{SOURCE}")
    mine = make_version(league, ada, "first", message="It passed.")
    theirs = make_version(league, bob, "second")
    choose_final_entry(ada, mine)
    note = Note(leg=0, seat=0, game=0, decision=1, kind="print", text=PRINTED)
    match = play(make_match(league, [mine, theirs], games=2), notes={0: [note]})
    apply_results(league)

    plan = planning.plan_tournament(
        staff, league, name="Final", format=Tournament.Kind.ROUND_ROBIN, games=2
    )
    tournament = planning.start(plan)
    while duels := advance(workers=1):
        for duel in duels:
            play(Match.objects.get(pk=duel.pk))
    table = start_game(ada, league, [theirs.pk], visitor="ada")
    end_game(table, LEFT)
    start_trial(ada, league, "random", io.BytesIO(b"("), "bot.py")
    Installation.current()
    old.refresh_from_db()
    token, _ = issue_token(ada, "laptop")
    return SimpleNamespace(
        league=league,
        ada=ada,
        bob=bob,
        staff=staff,
        old=old,
        mine=mine,
        theirs=theirs,
        match=match,
        tournament=tournament,
        table=table,
        token=token,
    )
