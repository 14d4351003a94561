"""All that the site asks an LMS to let it do."""

from typing import Final

ROSTER: Final = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
COLUMNS: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
SCORES: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
