"""A small final whose games are really played, so that they can be replayed."""

from itertools import count
from unittest import mock

from arena.rules import Rules
from tests.site.factories import make_league, make_user, make_version, play
from uno_arena.tournaments import planning
from uno_arena.tournaments.models import Tournament
from uno_arena.workflows.tournaments import advance

ENTRANTS = {"ada": "magpie", "ben": "heron", "cy": "wren", "dee": "plover"}
# Each bot lapses more often than the last. Equal bots would draw every duel.
LAPSING = """
from itertools import count

decisions = count()

def play(view):
    return view.moves[-1 if next(decisions) % 8 < {lapses} else 0]
"""


def hold_final(format=Tournament.Kind.SINGLE_ELIMINATION, *, public=True, finish=True, **options):
    league = make_league("main", public=public, rules=Rules(target=100))
    for lapses, (owner, name) in enumerate(ENTRANTS.items()):
        make_version(league, make_user(owner), name, source=LAPSING.format(lapses=lapses))
    plan = planning.plan_tournament(
        league.created_by, league, name="Winter final", format=format, games=6, **options
    )
    final = planning.start(plan)
    with mock.patch("arena.referee.match.new_seed", side_effect=map(str, count())):
        while finish and (matches := advance(workers=1)):
            for match in matches:
                play(match)
    final.refresh_from_db()
    return final
