"""A tournament as it stands, for pages, exports and the API."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from arena.evaluation.win_rate import WinRate
from uno_arena.bots.models import Version
from uno_arena.tournaments.formats.base import Result, moved_to_end
from uno_arena.tournaments.models import Duel, Sitting, Tournament


@dataclass(frozen=True, slots=True)
class StandingsRow:
    place: int
    seed: int  #: From 0.
    version: Version
    points: float
    won: int  #: Duels, byes and walkovers included.
    level: int
    lost: int
    rate: WinRate  #: Over the games that were played.
    against: Sequence[WinRate]  #: In a grading run, against each baseline.

    @property
    def disqualified(self) -> bool:
        return self.version.bot.disqualified


@dataclass(frozen=True)
class Standings:
    tournament: Tournament
    versions: Sequence[Version]  #: By seed, with their bots and entrants loaded.
    duels: Sequence[Duel]
    match_ids: dict[int, list[int]]  #: By duel id.
    results: Sequence[Result]
    rows: Sequence[StandingsRow]  #: Best first.

    @property
    def winners(self) -> list[Version]:
        """Those in first place. Several share it if both finalists have been disqualified."""
        return [row.version for row in self.rows if row.place == 1 and not row.disqualified]

    @property
    def entries(self) -> dict[int, Version]:
        """The versions that play, by their entrant's id."""
        entered = self.versions[: self.tournament.size]
        return {version.bot.entrant_id: version for version in entered if not version.bot.house}

    @property
    def baselines(self) -> Sequence[Version]:
        return self.versions[self.tournament.size :]


def standings_of(tournament: Tournament) -> Standings:
    """Read a tournament's entries, duels and places, in three queries.

    A disqualified bot comes last, whenever the ruling was made, and its games count for nobody.
    """
    entries = tournament.entries.select_related("version__bot__entrant__contact")
    versions = [entry.version for entry in entries]
    duels = list(tournament.duels.order_by("pk"))
    match_ids: dict[int, list[int]] = {}
    sittings = Sitting.objects.filter(duel__tournament=tournament).order_by("pk")
    for duel_id, match_id in sittings.values_list("duel", "match"):
        match_ids.setdefault(duel_id, []).append(match_id)

    rules = tournament.format_rules
    struck = {seed for seed, version in enumerate(versions) if version.bot.disqualified}
    played: list[list[tuple[int | None, WinRate]]] = [[] for _ in versions]
    for duel in duels:
        if duel.state != Duel.State.PLAYED:
            continue
        first_plays, second_plays = duel.first not in struck, duel.second not in struck
        if first_plays and second_plays:
            for seed, opponent, won, lost in duel.result.sides():
                played[seed].append((opponent, WinRate(won, won + lost)))
        elif not rules.knock_out:
            # Never saved, so that reinstating the bot brings the result back.
            duel.walk_over(first_plays=first_plays, second_plays=second_plays)

    results = [duel.result for duel in duels if duel.decided]
    rows = []
    for placing in moved_to_end(rules.placings(results), struck):
        seed = placing.card.seed
        taken = [points for _, points in placing.card.duels]
        rates: defaultdict[int | None, WinRate] = defaultdict(WinRate)
        for opponent, rate in played[seed]:
            rates[opponent] += rate
        rows.append(
            StandingsRow(
                place=placing.place,
                seed=seed,
                version=versions[seed],
                points=placing.card.points,
                won=taken.count(1),
                level=taken.count(0.5),
                lost=taken.count(0),
                rate=sum((rate for _, rate in played[seed]), WinRate()),
                against=[rates[each] for each in range(tournament.size, len(versions))],
            )
        )
    return Standings(tournament, versions, duels, match_ids, results, rows)
