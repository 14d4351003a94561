"""Who may look inside a version, and who may change its standing."""

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import NotAllowedError
from uno_arena.entrants.access import check_may_enter
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import is_staff


def owns(viewer: Viewer, bot: Bot) -> bool:
    """Whether the bot is the viewer's own, or their team's."""
    return (
        isinstance(viewer, User) and Entrant.objects.of(viewer).filter(pk=bot.entrant_id).exists()
    )


def may_inspect(viewer: Viewer, version: Version) -> bool:
    """Whether the viewer may see its verdict and output, as its entrant, uploader or staff."""
    if not isinstance(viewer, User):
        return False
    uploaded = version.uploaded_by_id == viewer.pk
    return uploaded or owns(viewer, version.bot) or is_staff(viewer, version.league)


def may_read_source(viewer: Viewer, version: Version) -> bool:
    """Whether the viewer may see its code. A house bot's is open to all who see its league."""
    if version.bot.house:
        return Version.objects.visible_to(viewer).filter(pk=version.pk).exists()
    return may_inspect(viewer, version)


def check_may_manage(actor: User, version: Version) -> None:
    """Raise unless the actor may change it: the staff may, and its owner until the deadline."""
    if is_staff(actor, version.league):
        return
    if not owns(actor, version.bot):
        raise NotAllowedError("Only its owner or the league's staff can change this bot.")
    check_may_enter(actor, version.league)
