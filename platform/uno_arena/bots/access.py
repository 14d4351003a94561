"""Who may look inside a version, and who may change its standing."""

from django.db.models import Q

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import NotAllowedError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import is_teacher, marked_by, staff_role


def owns(viewer: Viewer, bot: Bot) -> bool:
    """Whether the bot is the viewer's own, or their team's."""
    return (
        isinstance(viewer, User) and Entrant.objects.of(viewer).filter(pk=bot.entrant_id).exists()
    )


def may_inspect(viewer: Viewer, version: Version) -> bool:
    """Whether the viewer may see its verdict and output, as its entrant, uploader or staff."""
    if not isinstance(viewer, User):
        return False
    if version.uploaded_by_id == viewer.pk or owns(viewer, version.bot):
        return True
    role = staff_role(viewer, version.league)
    if role is None or not role.sections:
        return role is not None
    authors = Q(pk=version.uploaded_by_id) | Q(team_places__team=version.bot.entrant_id)
    return marked_by(viewer, version.league).filter(authors | Q(marks__version=version)).exists()


def may_read_source(viewer: Viewer, version: Version) -> bool:
    """Whether the viewer may see its code. A house bot's is open to all who see its league."""
    if version.bot.house:
        return Version.objects.visible_to(viewer).filter(pk=version.pk).exists()
    return may_inspect(viewer, version)


def check_may_manage(actor: User, version: Version) -> None:
    """Raise unless the actor may change it: a teacher may, and its owner until the deadline."""
    if is_teacher(actor, version.league):
        return
    if not owns(actor, version.bot):
        raise NotAllowedError("Only its owner or one of the league's teachers can change this bot.")
    check_may_enter(actor, version.league)
