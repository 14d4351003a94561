from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from tests.site.factories import add_student, make_league, make_match, make_staff, make_user
from uno_arena.bots.models import Bot, Version
from uno_arena.classroom import roster
from uno_arena.classroom.invites import accept_invite, find_invite
from uno_arena.classroom.roster import Person, import_roster, remove_from_roster
from uno_arena.core.errors import ConflictError, GoneError, InvalidError, NotAllowedError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.deadlines import last_deadline
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.members import renew_invite, set_role
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.workflows.rulings import extend_deadline

NOW = timezone.now()
HOUR = timedelta(hours=1)


@pytest.fixture
def league(db):
    return make_league(public=False, opens_at=NOW - HOUR, closes_at=NOW + HOUR)


def test_a_private_league_and_all_in_it_exist_only_for_members(league, owner, admin, outsider):
    make_match(league)
    accept_invite(owner, league.invite_code)
    elsewhere = make_league()
    make_staff(elsewhere, outsider)
    elsewhere.public = False
    elsewhere.save()

    def seen_by(viewer):
        leagues = League.objects.visible_to(viewer).filter(pk=league.pk).count()
        return leagues, *(kind.objects.visible_to(viewer).count() for kind in (Bot, Version, Match))

    assert seen_by(owner) == seen_by(admin) == (1, 2, 2, 1)
    assert seen_by(outsider) == seen_by(AnonymousUser()) == (0, 0, 0, 0)
    with pytest.raises(NotAllowedError, match="private"):
        check_may_enter(outsider, league)


def test_a_renewed_link_shuts_out_only_those_who_have_not_joined(league, staff, owner, outsider):
    old = league.invite_code
    accept_invite(owner, old)
    renew_invite(staff, league)
    with pytest.raises(GoneError):
        accept_invite(outsider, old)
    check_may_enter(owner, league)


def test_following_an_invite_does_not_demote_staff(league, staff):
    accept_invite(staff, league.invite_code)
    assert is_staff(staff, league)


@pytest.mark.parametrize("code", ["", "\0", "\ud800"])
def test_a_made_up_invite_finds_nothing(league, code):
    assert find_invite(code) is None


def test_a_roster_invite_works_for_one_account(league, staff, owner, outsider):
    ada, bob = import_roster(staff, league, [Person("Ada"), Person("Bob")]).added
    assert accept_invite(owner, ada.invite_code) == accept_invite(owner, ada.invite_code) == league
    with pytest.raises(GoneError):
        accept_invite(outsider, ada.invite_code)
    with pytest.raises(ConflictError, match="already"):
        accept_invite(owner, bob.invite_code)
    assert [row.user for row in league.cohort.roster.all()] == [owner, None]
    remove_from_roster(staff, bob)
    assert find_invite(bob.invite_code) is None


def test_a_roster_pasted_again_adds_only_the_newcomers(league, staff):
    first = [Person("Kim", "a@example.org"), Person("Kim", student_id="7"), Person("Lee")]
    assert len(import_roster(staff, league, first).added) == 3
    again = [Person("Kim", " A@Example.org", "9"), *first[1:], Person(), Person("New\0")]
    assert [row.name for row in import_roster(staff, league, again).added] == ["New\ufffd"]


def test_a_roster_past_a_limit_adds_no_one(league, staff, monkeypatch):
    monkeypatch.setattr(roster, "MAX_ROSTER", 2)
    for people in ([Person("Ada"), Person("x" * 201)], [Person(name) for name in "abc"]):
        with pytest.raises(InvalidError):
            import_roster(staff, league, people)
    assert not league.cohort.roster.exists()


def test_entries_are_taken_from_opening_to_closing_inclusive(league, staff, owner):
    accept_invite(owner, league.invite_code)
    tick = timedelta(microseconds=1)
    check_may_enter(owner, league, league.opens_at)
    check_may_enter(owner, league, league.closes_at)
    check_may_enter(staff, league, league.opens_at - tick)
    with pytest.raises(NotAllowedError, match="opens at"):
        check_may_enter(owner, league, league.opens_at - tick)
    for late in (owner, staff):
        with pytest.raises(NotAllowedError, match="closed at"):
            check_may_enter(late, league, league.closes_at + tick)


def test_an_extension_is_for_one_entrant_and_reopens_the_season(league, staff, owner):
    classmate = make_user()
    for user in (owner, classmate):
        accept_invite(user, league.invite_code)
    League.objects.update(sealed_at=NOW)
    extend_deadline(staff, league, owner, NOW + 3 * HOUR)
    check_may_enter(owner, league, NOW + 2 * HOUR)
    with pytest.raises(NotAllowedError):
        check_may_enter(classmate, league, NOW + 2 * HOUR)
    assert (last_deadline(league), League.objects.get().sealed_at) == (NOW + 3 * HOUR, None)
    extend_deadline(staff, league, owner, None)
    assert last_deadline(league) == league.closes_at


def test_an_extension_neither_shortens_a_deadline_nor_lets_an_outsider_in(league, staff, outsider):
    with pytest.raises(InvalidError, match="after the league closes"):
        extend_deadline(staff, league, staff, NOW)
    with pytest.raises(InvalidError, match="hasn't joined"):
        extend_deadline(staff, league, outsider, NOW + 2 * HOUR)


def test_staff_can_add_staff_but_not_leave_the_league_with_none(league, staff, owner):
    with pytest.raises(ConflictError, match="no staff"):
        set_role(staff, league, staff, "entrant")
    set_role(staff, league, owner, "staff")
    set_role(owner, league, staff, "entrant")
    assert (is_staff(owner, league), is_staff(staff, league)) == (True, False)


@pytest.mark.parametrize(
    "act",
    [
        lambda user, league: set_role(user, league, user, "staff"),
        lambda user, league: extend_deadline(user, league, user, NOW + 2 * HOUR),
        lambda user, league: import_roster(user, league, [Person("Friend")]),
        lambda user, league: remove_from_roster(user, add_student(league, "Rival")),
        renew_invite,
    ],
)
def test_an_entrant_can_do_nothing_that_is_for_staff(league, owner, act):
    accept_invite(owner, league.invite_code)
    with pytest.raises(NotAllowedError):
        act(owner, league)
