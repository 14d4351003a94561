"""What staff tell everyone in their league."""

from uno_arena.accounts.models import User
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import storable
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import Announcement, League

LONGEST_ANNOUNCEMENT = 4000


def announce(actor: User, league: League, text: str) -> Announcement:
    require_teacher(actor, league)
    text = storable(text).strip()
    if not 0 < len(text) <= LONGEST_ANNOUNCEMENT:
        raise InvalidError(f"Write from 1 to {LONGEST_ANNOUNCEMENT:,} characters.", field="text")
    return league.announcements.create(text=text)


def take_down(actor: User, announcement: Announcement) -> None:
    require_teacher(actor, announcement.league)
    announcement.delete()
