"""A private class with a pair, a student who works alone, and one who hands in nothing."""

from dataclasses import dataclass
from decimal import Decimal

import pytest
from django.test import Client

from tests.site.factories import add_student, make_league, make_user, make_version
from tests.site.tournaments.contest import run_to_end
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.classroom.models import Criterion
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.classroom.schemes import Target, save_scheme, set_scheme
from uno_arena.entrants.teams import create_team, join_team

NO_LINES_BY_HAND = {"hand-TOTAL_FORMS": 0, "hand-INITIAL_FORMS": 0}


@dataclass
class Course:
    league: object
    staff: object
    ada: object
    ben: object  #: Ada's teammate.
    cy: object
    dee: object  #: Hands in nothing.
    outsider: object

    def hand_in(self):
        return make_version(self.league, self.ben, "pair"), make_version(
            self.league, self.cy, "solo"
        )

    def set_scheme(self, *, random=50, counter=50, **by_hand):
        """The assignment's own. Beating `random` is worth 6, and beating `counter` 4."""
        add_house_bots(self.league)
        house = house_versions(self.league)
        lines = [
            Criterion(baseline=house[name], win_percent=Decimal(percent), points=points)
            for name, percent, points in (("random", random, 6), ("counter", counter, 4))
            if percent is not None
        ]
        lines += [Criterion(title=title, points=points) for title, points in by_hand.items()]
        save_scheme(self.staff, self.league, lines)

    def grade(self, games=40):
        """`pair` beats both baselines, and `solo` only `random`. They are worth 6 and 4."""
        add_house_bots(self.league)
        baselines = [house_versions(self.league)[name] for name in ("random", "counter")]
        run = start_run(
            plan_grading(self.staff, self.league, name="Bot", baselines=baselines, games=games)
        )
        half = Decimal(50)
        set_scheme(self.staff, run, [Target(0, half, Decimal(6)), Target(1, half, Decimal(4))])
        return run_to_end(run, {"pair": 300, "counter": 200, "solo": 100})


@pytest.fixture
def course(db):
    league = make_league("cs1", public=False, largest_team=2)
    people = [make_user(name, email=f"{name}@example.org") for name in ("ada", "ben", "cy", "dee")]
    for number, user in enumerate(people, start=1):
        details = {"student_id": f"00{number}", "gradebook_id": f"510{number}", "section": "A"}
        add_student(league, f"{user.username.title()} Reed", user, login=user.username, **details)
    join_team(people[1], create_team(people[0], league, "Wildcats").invite_code)
    return Course(league, league.created_by, *people, make_user("outsider"))


@pytest.fixture
def visit(db):
    """Gives a client that is signed in to the pages, and to the API, as this user."""

    def client_for(user):
        client = Client(headers={"Authorization": f"Bearer {issue_token(user)[1]}"})
        client.force_login(user)
        return client

    return client_for
