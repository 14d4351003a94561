"""Whose account a launch opens, and on which assignment."""

from django.db import transaction

from uno_arena.accounts.identities import add_identity, create_outside_user, find_account
from uno_arena.accounts.models import User
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.leagues.models import League
from uno_arena.lms.launches import message_of, use_up
from uno_arena.lms.messages import Message
from uno_arena.lms.models import Context, Launch, Member
from uno_arena.lms.roster import admit, find_row


def find_context(launch: Launch) -> Context | None:
    return launch.platform.contexts.filter(lms_id=message_of(launch).context_id).first()


def find_assignment(launch: Launch) -> tuple[Context, League]:
    """An LMS course opens only its own assignments, whatever a link in it may name."""
    message, context = message_of(launch), find_context(launch)
    if not message.role:
        raise NotAllowedError("Only the course's students and teaching staff can open it.")
    league = context and context.course.assignments.filter(slug=message.league).first()
    if not context or not league:
        raise NotAllowedError(
            "This link names no assignment of this course, perhaps because it was copied from "
            "another. A teacher must edit it in the LMS, and choose its assignment."
        )
    return context, league


def known_account(launch: Launch) -> User | None:
    user = find_account(launch.platform.issuer, message_of(launch).subject)
    if user and not user.is_active:
        raise NotAllowedError("An admin has closed your account on this site.")
    return user


def account_to_prove(launch: Launch, context: Context) -> User | None:
    """An account that must sign in by itself first: an admin's, or one that has their row."""
    message, known = message_of(launch), known_account(launch)
    row = find_row(context, message) if message.role == Member.Role.STUDENT else None
    if row and row.user and row.user != known:
        if known:
            raise ConflictError(
                f"You are {known.username} here, but another account has your row of the roster. "
                "Ask a teacher to remove that row."
            )
        return row.user
    return known if known and (known.is_admin or known.is_staff) else None


def take_account(launch: Launch, proved: User | None) -> User:
    """Use a launch up. A newcomer gets the account that they have `proved`, or else a new one."""
    message, issuer = message_of(launch), launch.platform.issuer
    use_up(launch)
    hints = message.login, message.email, message.name
    user = known_account(launch) or proved or create_outside_user(hints, message.email)
    add_identity(user, issuer, message.subject)
    return user


@transaction.atomic
def enter(launch: Launch, proved: User | None) -> tuple[User, League]:
    message, (context, league) = message_of(launch), find_assignment(launch)
    user = take_account(launch, proved)
    admit(context, message, listed=False)
    note_services(context, message)
    if message.column_url:
        context.columns.get_or_create(league=league, url=message.column_url)
    context.ask_soon()
    return user, league


def note_services(context: Context, message: Message) -> None:
    context.members_url = message.members_url or context.members_url
    context.columns_url = message.columns_url or context.columns_url
    context.save(update_fields=["members_url", "columns_url"])
