"""What an organiser takes away: a row for every person, and every final entry's source."""

import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC
from typing import IO

from django.utils.text import get_valid_filename

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.bots.models import Upload
from uno_arena.classroom.marks import marks_of
from uno_arena.classroom.models import roster_of
from uno_arena.classroom.participants import DROPPED, Participant, participants
from uno_arena.core.spreadsheet import Cell, Identifier, to_csv
from uno_arena.ladder.models import Rating
from uno_arena.ladder.standings import chances_of_best, ranked_ids
from uno_arena.leagues.access import require_staff, require_teacher
from uno_arena.leagues.models import League
from uno_arena.matches.models import Career
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.standings import standings_of

_PERSON = ["name", "email", "student_id", "username", "status", "bot", "version", "received"]
_RATE = ["wins", "games", "win_rate", "win_rate_low", "win_rate_high"]


def invite_rows(actor: User, league: League, url_for: Callable[[str], str]) -> list[Sequence[Cell]]:
    """Export the roster for a mail merge. Those who have joined have no link left."""
    require_teacher(actor, league)
    rows = [
        [
            row.name,
            row.email or (row.login if "@" in row.login else ""),  # Canvas exports no address.
            Identifier(row.student_id),
            "" if row.user_id else url_for(row.invite_code),
            Identifier(row.login),
        ]
        for row in roster_of(league)
    ]
    return [["name", "email", "student_id", "invite", "login"], *rows]


def ladder_rows(actor: User, league: League) -> Iterator[Sequence[Cell]]:
    """Export a row for each person, with their final entry's standing on the ladder."""
    require_staff(actor, league)
    people = _expected(league)
    ranks = {pk: rank for rank, pk in enumerate(ranked_ids(league), start=1)}
    ratings = Rating.objects.filter(version__league=league).in_bulk()
    careers = Career.objects.filter(version__league=league).in_bulk()
    chances = chances_of_best(league)
    results: dict[int, Sequence[Cell]] = {}
    for entry in filter(None, (person.entry for person in people)):
        rating, career = ratings.get(entry.pk, Rating()), careers.get(entry.pk, Career())
        if rating.games:
            results[entry.pk] = [
                ranks.get(entry.pk),
                *(round(value, 2) for value in (rating.skill.mu, *rating.skill.interval)),
                *_rate_cells(WinRate(career.wins, career.games)),
                round(chances[entry.pk], 4) if entry.pk in chances else None,
            ]
    headings = ["rank", "rating", "rating_low", "rating_high", *_RATE, "chance_best"]
    return _rows(people, headings, results)


def tournament_rows(actor: User, tournament: Tournament) -> Iterator[Sequence[Cell]]:
    """Export places and win rates, and for a grading run the rate against each baseline."""
    require_staff(actor, tournament.league)
    standings = standings_of(tournament)
    headings = ["place", *_RATE]
    for baseline in standings.baselines:
        owner = "" if baseline.bot.house else f"{baseline.bot.entrant.contact}/"
        headings += [f"{heading} vs {owner}{baseline.bot.name}" for heading in _RATE]
    results = {
        row.version.pk: [
            row.place,
            *(c for rate in (row.rate, *row.against) for c in _rate_cells(rate)),
        ]
        for row in standings.rows
        if not row.disqualified
    }
    return _rows(_people_in(tournament), headings, results)


def write_sources(
    actor: User, league: League, out: IO[bytes], tournament: Tournament | None = None
) -> None:
    """Zip the final entries, or those that a tournament froze: a folder each, and an index."""
    require_staff(actor, league)
    people = _people_in(tournament) if tournament else _expected(league)
    folders: dict[int, Sequence[Cell]] = {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in dict.fromkeys(person.entry for person in people if person.entry):
            # One at a time, since each may be tens of megabytes.
            upload = Upload.objects.filter(version=entry).first()
            if upload and (bundle := upload.bundle()):
                folder = get_valid_filename(f"{entry.uploaded_by}-{entry.pk}")
                folders[entry.pk] = [folder, entry.sha256]
                for path, content in bundle.files.items():
                    archive.writestr(f"{folder}/{path}", content)
        index = _rows(people, ["folder", "sha256"], folders)
        archive.writestr("index.csv", to_csv(index))


def _expected(league: League) -> list[Participant]:
    return [person for person in participants(league) if person.status != DROPPED]


def _people_in(tournament: Tournament) -> list[Participant]:
    """Everyone, with the version that played for them. A grading run has recorded which."""
    if not tournament.is_grading:
        return participants(tournament.league, standings_of(tournament).entries)
    return [
        replace(row.person, entry=row.mark.version, upload_status=row.mark.status, team=row.team)
        for row in marks_of(tournament).rows
    ]


def _rows(
    people: Sequence[Participant], headings: Sequence[str], results: Mapping[int, Sequence[Cell]]
) -> Iterator[Sequence[Cell]]:
    yield [*_PERSON, *headings, "section", "team"]
    for person in people:
        roster_entry, entry = person.details, person.entry
        row: list[Cell] = [
            roster_entry.name,
            roster_entry.email,
            Identifier(roster_entry.student_id),
        ]
        row += [person.user.username if person.user else None, person.status]
        if entry:
            received = f"{entry.received_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
            row += [entry.bot.name, entry.number, received, *results.get(entry.pk, ())]
        row += [None] * (len(_PERSON) + len(headings) - len(row))
        yield [*row, roster_entry.section, person.team_name]


def _rate_cells(rate: WinRate) -> list[Cell]:
    """Spell a win rate out. No games played is blank, which is not the same as none won."""
    if not rate.games:
        return [None] * len(_RATE)
    return [rate.wins, rate.games, *(round(share, 4) for share in (rate.rate, *rate.interval))]
