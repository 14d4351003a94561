"""Keep each version's career equal to the sum of its seats in the matches that count."""

from collections.abc import Iterable, Sequence

from django.db.models import F, QuerySet, Sum

from uno_arena.matches.models import TALLIES, Career, Match, Seat


def counted_seats() -> QuerySet[Seat]:
    """The rated seats of finished matches in which no rated bot has been disqualified."""
    struck = Seat.objects.filter(rated=True, version__bot__disqualified_at__isnull=False)
    seats = Seat.objects.filter(rated=True, match__status=Match.Status.FINISHED)
    return seats.exclude(match__in=struck.values("match"))


def add_to_careers(seats: Sequence[Seat]) -> None:
    """Add a match that has just finished. The caller holds the league's lock."""
    for seat in seats:
        tallies = {tally: getattr(seat, tally) for tally in TALLIES}
        sums = {tally: F(tally) + amount for tally, amount in tallies.items()}
        if not Career.objects.filter(version=seat.version_id).update(**sums):
            Career.objects.create(version_id=seat.version_id, **tallies)


def recount_careers(version_ids: Iterable[int]) -> None:
    """Add these versions' careers up afresh. The caller holds the league's lock."""
    careers = {pk: Career(version_id=pk) for pk in version_ids}
    seats = counted_seats().filter(version__in=careers).values_list("version")
    for pk, *totals in seats.annotate(*map(Sum, TALLIES)).order_by():
        careers[pk] = Career(version_id=pk, **dict(zip(TALLIES, totals, strict=True)))
    Career.objects.bulk_create(
        careers.values(), update_conflicts=True, unique_fields=["version"], update_fields=TALLIES
    )
