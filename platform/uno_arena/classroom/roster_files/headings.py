"""What a class list's headings mean, as teachers write them and as gradebooks export them."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum


class Meaning(StrEnum):
    """What a column holds."""

    IGNORED = "ignored"
    NAME = "name"
    FIRST_NAME = "first_name"
    LAST_NAME = "last_name"
    EMAIL = "email"
    STUDENT_ID = "student_id"
    GRADEBOOK_ID = "gradebook_id"
    LOGIN = "login"
    SECTION = "section"
    TEAM = "team"
    ROLE = "role"
    ANY = "any"  #: A name, an address or an ID, told apart by their look.


# A heading is matched in lower case, without its accents, spaces and punctuation.
_PATTERNS = {
    Meaning.NAME: r"(full|student|display|participant)?name|student|participant"
    r"|nom|nomcomplet|nombre|nombrecompleto|vollstandigername",
    Meaning.FIRST_NAME: r"(first|given|fore)names?|first|vorname|prenom",
    Meaning.LAST_NAME: r"(last|family|sur)name|last|nachname|apellidos?|nomdefamille",
    Meaning.EMAIL: r"(student|school|university|primary)?e?mail(address|adresse)?"
    r"|(adresse(de)?)?(courriel|e?mail)|(direccionde)?correo(electronico)?",
    Meaning.STUDENT_ID: r"(student|user|sisuser|(student)?sis|net|orgdefined|s)?id(number|no)?"
    r"|identifier|(student|matriculation|roll)(number|no)|(student|user)?idnummer"
    r"|matrikelnummer|numerod(identification|etudiant|eid)",
    Meaning.GRADEBOOK_ID: r"canvas(user)?id",
    Meaning.LOGIN: r"username|(sis)?login(id)?|nomdutilisateur|anmeldename|nombredeusuario",
    # Moodle's Groups are as often lab classes as teams, and a wrong section does no harm.
    Meaning.SECTION: r"sections?|section(name|membership)|childcourseid|groups",
    Meaning.TEAM: r"(team|pair|projectgroup|group)(name)?|equipe|equipo",
    Meaning.ROLE: r"role",
    # Known to say nothing of who someone is.
    Meaning.IGNORED: r"timestamp|lastaccess|availability|endoflineindicator|institution|department"
    r"|lastdownloadedfromthiscourse|github(id|username)|integrationid|rootaccount|invite"
    r"|(start|completion)time|(canvas)?groupid",
}
#: An exporter's own number goes under a heading like the school's. Its other headings give it away.
_EXPORTERS_OWN = [
    ("id", {"sisuserid", "sisloginid"}, Meaning.GRADEBOOK_ID),  # Canvas's gradebook.
    ("studentid", {"studentsisid"}, Meaning.GRADEBOOK_ID),  # Canvas's class roster.
    ("identifier", {"idnumber", "fullname"}, Meaning.GRADEBOOK_ID),  # Moodle's worksheet.
    ("id", {"idnumber"}, Meaning.GRADEBOOK_ID),  # Moodle's users.
    ("id", {"completiontime"}, Meaning.IGNORED),  # Microsoft Forms numbers its answers.
]
_QUESTION = re.compile(r"\A(whatis|please)?(enter)?your")  # A form's "What is your name?"


def meanings_of(headings: Sequence[str]) -> list[Meaning | None]:
    """Each heading's meaning, or None if it is unknown. A line with an address has no headings."""
    if any(re.search(r"\w@\w", heading) for heading in headings):
        return [None] * len(headings)
    words = [_word(heading) for heading in headings]
    own = {word: meaning for word, signs, meaning in _EXPORTERS_OWN if signs.intersection(words)}
    return [
        own.get(word) or next((m for m, p in _PATTERNS.items() if re.fullmatch(p, word)), None)
        for word in words
    ]


def count_known(headings: Sequence[str]) -> int:
    return len(set(meanings_of(headings)) - {None, Meaning.IGNORED})


def _word(heading: str) -> str:
    letters = unicodedata.normalize("NFKD", heading[:100].casefold().replace("#", "no"))
    return _QUESTION.sub("", re.sub(r"[\W_]", "", letters))
