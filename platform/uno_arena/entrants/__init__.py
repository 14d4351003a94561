"""Entrants: who enters a league, alone or as a team, and until when."""
