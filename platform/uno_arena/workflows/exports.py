"""What an organiser takes away: a row for every person, and every final entry's source."""

import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC
from typing import IO

from django.utils.text import get_valid_filename

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entries
from uno_arena.bots.models import Upload, Version
from uno_arena.core.spreadsheet import Cell, to_csv
from uno_arena.ladder.models import Rating
from uno_arena.ladder.standings import ranked_ids
from uno_arena.ladder.win_rate import WinRate
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, RosterEntry
from uno_arena.matches.models import Career
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.standings import standings_of
from uno_arena.workflows.participants import Participant, participants

_PERSON = ["name", "email", "student_id", "username", "status", "bot", "version", "received"]
_RATE = ["wins", "games", "win_rate", "win_rate_low", "win_rate_high"]


def invites_csv(actor: User, league: League, url_for: Callable[[str], str]) -> bytes:
    """Export the roster for a mail merge. Those who have joined have no link left."""
    require_staff(actor, league)
    rows = [
        [row.name, row.email, row.student_id, "" if row.user_id else url_for(row.invite_code)]
        for row in league.roster.all()
    ]
    return to_csv([["name", "email", "student_id", "invite"], *rows])


def ladder_csv(actor: User, league: League) -> bytes:
    """Export a row for each person, with their final entry's standing on the ladder."""
    require_staff(actor, league)
    entries = final_entries(league)
    ranks = {pk: rank for rank, pk in enumerate(ranked_ids(league), start=1)}
    ratings = Rating.objects.filter(version__league=league).in_bulk()
    careers = Career.objects.filter(version__league=league).in_bulk()
    results: dict[int, Sequence[Cell]] = {}
    for entry in entries.values():
        rating, career = ratings.get(entry.pk, Rating()), careers.get(entry.pk, Career())
        results[entry.pk] = [
            ranks.get(entry.pk),
            *(round(value, 2) for value in (rating.mu, *rating.skill.interval)),
            *_rate_cells(WinRate(career.wins, career.games)),
        ]
    headings = ["rank", "rating", "rating_low", "rating_high", *_RATE]
    return to_csv(_rows(participants(league, entries), headings, results))


def tournament_csv(actor: User, tournament: Tournament) -> bytes:
    """Export places and win rates, and for a grading run the rate against each baseline."""
    require_staff(actor, tournament.league)
    standings = standings_of(tournament)
    headings = ["place", *_RATE]
    for baseline in standings.baselines:
        owner = "" if baseline.bot.house else f"{baseline.bot.owner.username}/"
        headings += [f"{heading} vs {owner}{baseline.bot.name}" for heading in _RATE]
    results = {
        row.version.pk: [
            row.place,
            *(c for rate in (row.rate, *row.against) for c in _rate_cells(rate)),
        ]
        for row in standings.rows
        if not row.disqualified
    }
    people = participants(tournament.league, _entries(tournament))
    return to_csv(_rows(people, headings, results))


def write_sources(
    actor: User, league: League, out: IO[bytes], tournament: Tournament | None = None
) -> None:
    """Zip the final entries, or those that a tournament froze: a folder each, and an index."""
    require_staff(actor, league)
    entries = _entries(tournament) if tournament else final_entries(league)
    folders: dict[int, Sequence[Cell]] = {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries.values():
            # One at a time, since each may be tens of megabytes.
            upload = Upload.objects.filter(version=entry).defer("data").first()
            if upload and (bundle := upload.bundle()):
                folder = get_valid_filename(f"{entry.bot.owner.username}-{entry.pk}")
                folders[entry.pk] = [folder, entry.sha256]
                for path, content in bundle.files.items():
                    archive.writestr(f"{folder}/{path}", content)
        index = _rows(participants(league, entries), ["folder", "sha256"], folders)
        archive.writestr("index.csv", to_csv(index))


def _entries(tournament: Tournament) -> dict[int, Version]:
    entrants = tournament.entrants.filter(seed__lt=tournament.size, version__bot__house=False)
    return {
        entrant.version.bot.owner_id: entrant.version
        for entrant in entrants.select_related("version__bot__owner")
    }


def _rows(
    people: Sequence[Participant], headings: Sequence[str], results: Mapping[int, Sequence[Cell]]
) -> Iterator[Sequence[Cell]]:
    yield [*_PERSON, *headings]
    for person in people:
        roster_entry, entry = person.roster_entry or RosterEntry(), person.entry
        row: list[Cell] = [roster_entry.name, roster_entry.email, roster_entry.student_id]
        row += [person.user.username if person.user else None, person.status]
        if entry:
            received = f"{entry.received_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
            row += [entry.bot.name, entry.number, received, *results.get(entry.pk, ())]
        yield row + [None] * (len(_PERSON) + len(headings) - len(row))


def _rate_cells(rate: WinRate) -> list[Cell]:
    """Spell a win rate out. No games played is blank, which is not the same as none won."""
    if not rate.games:
        return [None] * len(_RATE)
    return [rate.wins, rate.games, *(round(share, 4) for share in (rate.rate, *rate.interval))]
