"""What someone who reads a page or a route may know of the people behind its bots."""

from functools import cached_property

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League


class Reader:
    """It remembers what it has looked up, so make one for each request."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._hidden: dict[int, bool] = {}

    def sees_names(self, league_id: int) -> bool:
        if league_id not in self._hidden:
            self._hidden[league_id] = League.objects.hiding_names().filter(pk=league_id).exists()
        return not self._hidden[league_id] or league_id in self._leagues_run

    def owner_of(self, bot: Bot) -> str:
        """One of its authors' usernames, or "" if the reader may not know it."""
        known = bot.house or self.sees_names(bot.league_id) or self._is_behind(bot)
        return bot.entrant.contact.username if known else ""

    def reason_against(self, bot: Bot) -> str:
        """Why it was disqualified, for its entrant and the staff."""
        told = bot.disqualified and (bot.league_id in self._leagues_run or self._is_behind(bot))
        return bot.disqualified_reason if told else ""

    def _is_behind(self, bot: Bot) -> bool:
        return bot.entrant.contact_id == self._viewer.pk or bot.entrant_id in self._own_entrants

    @cached_property
    def _leagues_run(self) -> set[int]:
        return set(League.objects.run_by(self._viewer).values_list("pk", flat=True))

    @cached_property
    def _own_entrants(self) -> set[int]:
        if not isinstance(self._viewer, User):
            return set()
        return set(Entrant.objects.of(self._viewer).values_list("pk", flat=True))
