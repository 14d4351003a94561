"""What an LMS says of a person and of a launch, read into the site's own words."""

from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

from uno_arena.classroom.roster import Person
from uno_arena.core.text import storable
from uno_arena.lms.models import Member

_CORE = "https://purl.imsglobal.org/spec/lti/claim/"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_GRADEBOOK = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_CHOOSING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_IN_A_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"

#: The first that fits counts, since Canvas calls an assistant an instructor too.
_ROLES = {
    Member.Role.ASSISTANT: {f"{_IN_A_COURSE}/Instructor#TeachingAssistant", "TeachingAssistant"},
    Member.Role.TEACHER: {f"{_IN_A_COURSE}#Instructor", "Instructor"},
    Member.Role.STUDENT: {f"{_IN_A_COURSE}#Learner", "Learner"},
}

#: An LMS may send null for nothing, and a number for an id.
Text = Annotated[str, BeforeValidator(lambda value: str(value or "")), AfterValidator(storable)]


def _at(*places: str | AliasPath, **rules: Any) -> Any:
    return Field(validation_alias=AliasChoices(*places), **rules)


class Someone(BaseModel):
    """A line of an LMS's roster. A launch says the same things under other names."""

    subject: Text = _at("sub", "user_id", min_length=1, max_length=191)
    roles: list[str] = _at(_CORE + "roles", "roles")
    status: Text = ""
    name: Text = ""
    email: Text = ""
    student_id: Text = _at(
        AliasPath(_CORE + "lis", "person_sourcedid"), "lis_person_sourcedid", default=""
    )
    login: Text = _at(AliasPath(_CORE + "ext", "user_username"), "ext_user_username", default="")

    @property
    def role(self) -> Member.Role | None:
        """Their role in this course. One in the school or the LMS as a whole counts for nothing."""
        fitting = (role for role, names in _ROLES.items() if names.intersection(self.roles))
        return next(fitting, None) if self.status in ("", "Active") else None

    @property
    def details(self) -> Person:
        """Cut to fit a row of the roster."""
        email = self.email[:254].lower()
        return Person(self.name[:200], email, self.student_id[:100], login=self.login[:100])


class Message(Someone):
    deployment: Text = _at(_CORE + "deployment_id")
    context_id: Text = _at(AliasPath(_CORE + "context", "id"), min_length=1, max_length=255)
    context_title: Text = _at(AliasPath(_CORE + "context", "title"), default="")
    league: Text = _at(AliasPath(_CORE + "custom", "league"), default="")
    members_url: Text = _at(AliasPath(_ROSTER, "context_memberships_url"), default="")
    columns_url: Text = _at(AliasPath(_GRADEBOOK, "lineitems"), default="")
    column_url: Text = _at(AliasPath(_GRADEBOOK, "lineitem"), default="", max_length=1000)
    choosing: dict[str, Any] = _at(_CHOOSING, default={})
    """How to answer, if a teacher is choosing an assignment. LTI calls that deep linking."""
