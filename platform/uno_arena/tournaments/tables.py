"""The former name of `standings.standings_of`."""

from uno_arena.tournaments.standings import standings_of

table_of = standings_of
