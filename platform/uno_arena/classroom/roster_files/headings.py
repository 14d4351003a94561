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
    Meaning.STUDENT_ID: r"(student|user|sisuser|net|orgdefined|s)?id(number|no|nummer)?|identifier"
    r"|(student|matriculation|roll)(number|no)|matrikelnummer|numerod(identification|etudiant|eid)",
    Meaning.LOGIN: r"username|(sis)?login(id)?|nomdutilisateur|anmeldename|nombredeusuario",
    Meaning.SECTION: r"sections?|sectionmembership|childcourseid",
    Meaning.TEAM: r"(team|pair|projectgroup|group)(name)?|equipe|equipo",
    Meaning.ROLE: r"role",
    # Known to say nothing of who someone is.
    Meaning.IGNORED: r"timestamp|lastaccess|availability|endoflineindicator|institution|department"
    r"|lastdownloadedfromthiscourse|github(id|username)|integrationid|rootaccount|invite",
}
_QUESTION = re.compile(r"\A(whatis|please)?(enter)?your")  # A form's "What is your name?"


def meanings_of(headings: Sequence[str]) -> list[Meaning | None]:
    """Each heading's meaning, or None if it is unknown. No meaning is given twice."""
    if any("@" in heading for heading in headings):
        return [None] * len(headings)
    words = [_word(heading) for heading in headings]
    meanings: list[Meaning | None] = []
    for word in words:
        meaning = next((m for m, pattern in _PATTERNS.items() if re.fullmatch(pattern, word)), None)
        if _is_gradebooks_own(word, words):
            meaning = Meaning.GRADEBOOK_ID
        meanings.append(None if meaning in meanings and meaning != Meaning.IGNORED else meaning)
    return meanings


def count_known(headings: Sequence[str]) -> int:
    return sum(meaning not in (None, Meaning.IGNORED) for meaning in meanings_of(headings))


def _is_gradebooks_own(word: str, words: Sequence[str]) -> bool:
    """Whether it is Canvas's or Moodle's own number for a student, beside the school's."""
    if word == "id":
        return not {"sisuserid", "sisloginid"}.isdisjoint(words)
    return word == "identifier" and not {"idnumber", "fullname"}.isdisjoint(words)


def _word(heading: str) -> str:
    letters = unicodedata.normalize("NFKD", heading[:100].casefold().replace("#", "no"))
    return _QUESTION.sub("", re.sub(r"[\W_]", "", letters))
