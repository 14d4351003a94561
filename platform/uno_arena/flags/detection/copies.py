"""Finds the versions that look like copies of each other, by source and by behaviour."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from uno_arena.flags.detection.behaviour import Agreement, Choices
from uno_arena.flags.detection.idioms import idioms
from uno_arena.flags.detection.index import NO_KEYS, Index, Keys, without
from uno_arena.flags.detection.public import public_fingerprints

#: Source is alike if this many fingerprints are shared, and this much of the smaller bot's own.
FEWEST_FINGERPRINTS: Final = 30
SOURCE_SHARE: Final = 0.6
#: Anyone may start from a house bot, so it must be nearly all of the copy, and nearly all there.
HOUSE_SOURCE_SHARE: Final = 0.8
#: Behaviour is alike with this many telling choices, and this `Agreement.strength`.
FEWEST_TELLING: Final = 25
BEHAVIOUR_STRENGTH: Final = 0.6

#: Two bots that have this many, and are alike enough, play on to show whether they have more.
NEARLY_TELLING: Final = 15

_NEARLY_ALL_GIVEN: Final = 0.9
# Each version is checked against this many of its nearest, and linked to fewer. So many copies
# of one bot cost time in proportion to their number, not its square.
_CANDIDATES: Final = 10
_MOST_LINKS: Final = 3


class Given(NamedTuple):
    """The fingerprints of a league's handouts, and the choices that those make."""

    code: Keys = NO_KEYS
    choices: Keys = NO_KEYS


@dataclass(frozen=True)
class Specimen:
    """A version as it is compared."""

    version: int
    bot: int
    entrant: int
    fingerprints: Keys
    choices: Choices
    house: bool = False
    protected: bool = False
    """It is `master` or a grading baseline, which nobody else may hand in."""


@dataclass(frozen=True)
class Copy:
    """Two versions that are alike in one way or both. `first` is protected, or else the older."""

    first: Specimen
    second: Specimen
    shared: Keys
    """The fingerprints that both have, and that are neither given nor idioms."""
    source_share: float
    agreement: Agreement

    @property
    def by_source(self) -> bool:
        least = HOUSE_SOURCE_SHARE if self.first.house else SOURCE_SHARE
        return len(self.shared) >= FEWEST_FINGERPRINTS and self.source_share >= least

    @property
    def by_behaviour(self) -> bool:
        enough = self.agreement.telling >= FEWEST_TELLING
        return enough and self.agreement.strength >= BEHAVIOUR_STRENGTH

    @property
    def is_near(self) -> bool:
        alike = self.agreement.strength >= BEHAVIOUR_STRENGTH
        return not self.strength and alike and self.agreement.telling >= NEARLY_TELLING

    @property
    def strength(self) -> float:
        """For putting flags in order. It is rounded, so that noise doesn't change the order."""
        return round(
            self.by_source * self.source_share + self.by_behaviour * self.agreement.strength, 1
        )


@dataclass(frozen=True)
class Likeness:
    """What a comparison of a whole field found."""

    copies: list[Copy]
    """The most alike pair of versions, for each two bots that have such a pair."""
    near: set[int]
    """The versions that would be copies if they went on choosing as they have."""


def find_copies(
    specimens: Sequence[Specimen],
    given: Given = Given(),  # noqa: B008 (it is immutable)
    give_way: Callable[[], None] = lambda: None,
) -> Likeness:
    """Compare a field. `give_way` is called often, and may wait or raise."""
    protected = [each for each in specimens if each.protected]
    entered = sorted(
        (each for each in specimens if not each.house and not each.protected),
        key=lambda each: each.version,
    )
    field = _Field(entered, given)
    best: dict[frozenset[int], Copy] = {}
    near: set[int] = set()
    for place in range(len(entered)):
        give_way()
        for copy in (*field.copies_of_protected(place, protected), *field.copies_of_older(place)):
            bots = frozenset((copy.first.bot, copy.second.bot))
            if copy.is_near:
                near |= {copy.first.version, copy.second.version}
            elif copy.strength and (bots not in best or copy.strength > best[bots].strength):
                best[bots] = copy
    return Likeness(list(best.values()), near)


def groups_of(copies: Sequence[Copy]) -> list[list[Copy]]:
    """Join the pairs that have a bot in common, and keep the fewest and strongest that do so.

    Each group starts with a pair that has its protected version, or else its oldest.
    """
    groups: dict[int, list[Copy]] = {}
    for copy in sorted(copies, key=lambda copy: -copy.strength):
        one, other = (groups.setdefault(each.bot, []) for each in (copy.first, copy.second))
        if one is not other:
            small, large = sorted((one, other), key=len)
            large += [*small, copy]
            for pair in (*small, copy):
                groups[pair.first.bot] = groups[pair.second.bot] = large
    return [
        sorted(group, key=lambda copy: (not copy.first.protected, copy.first.version))
        for group in {id(group): group for group in groups.values()}.values()
    ]


class _Field:
    """The entrants' versions, oldest first, each with what is its own and an index of that."""

    def __init__(self, specimens: Sequence[Specimen], given: Given) -> None:
        self._specimens = specimens
        self._entrants = np.array([each.entrant for each in specimens], int)
        entrants = self._entrants.tolist()

        public = np.union1d(public_fingerprints(), given.code)
        code = [without(each.fingerprints, public) for each in specimens]
        self._public = [
            len(own) <= (1 - _NEARLY_ALL_GIVEN) * len(each.fingerprints) and len(each.fingerprints)
            for own, each in zip(code, specimens, strict=True)
        ]
        self._ignored_code = np.union1d(public, idioms(code, entrants, FEWEST_FINGERPRINTS))
        self._code = [without(own, self._ignored_code) for own in code]
        self._code_sizes = np.array([len(own) for own in self._code], int)
        self._code_index = Index(self._code)

        self._given = given
        choices = [without(each.choices.keys("unusual"), given.choices) for each in specimens]
        common_choices = idioms(choices, entrants, NEARLY_TELLING)
        self._choices = [without(own, common_choices) for own in choices]
        self._choice_index = Index(self._choices)

    def copies_of_older(self, place: int) -> list[Copy]:
        """Compare a version with the nearest of other entrants' older ones."""
        by_code, shared = self._code_index.overlaps(self._code[place])
        shares = shared / np.minimum(self._code_sizes[by_code], self._code_sizes[place])
        by_choices, telling = self._choice_index.overlaps(self._choices[place])
        likely = (shared >= FEWEST_FINGERPRINTS) & (shares >= SOURCE_SHARE)
        enough = telling >= NEARLY_TELLING
        nearest = {
            *self._nearest(place, by_code[likely], shares[likely]),
            *self._nearest(place, by_choices[enough], telling[enough]),
        }
        copies = [self._compare(other, place) for other in sorted(nearest)]
        return sorted(copies, key=lambda copy: (-copy.strength, not copy.is_near))[:_MOST_LINKS]

    def copies_of_protected(self, place: int, protected: Sequence[Specimen]) -> Iterator[Copy]:
        specimen = self._specimens[place]
        for original in protected:
            if original.entrant == specimen.entrant:
                continue
            if original.house:
                code = without(original.fingerprints, self._given.code)
                shared = np.intersect1d(code, specimen.fingerprints, True)
                whole = max(len(original.fingerprints), len(specimen.fingerprints))
            else:
                code = without(original.fingerprints, self._ignored_code)
                shared = np.intersect1d(code, self._code[place], True)
                whole = min(len(code), len(self._code[place]))
            theirs, own = (each.choices.keys("unobvious") for each in (original, specimen))
            telling = without(np.intersect1d(theirs, own), self._given.choices)
            agreement = original.choices.agreement(specimen.choices, telling)
            yield Copy(original, specimen, shared, len(shared) / max(whole, 1), agreement)

    def _nearest(self, place: int, others: np.ndarray, likeness: np.ndarray) -> list[int]:
        """The most alike version of each of the few nearest bots."""
        eligible = (others < place) & (self._entrants[others] != self._entrants[place])
        by_bot: dict[int, int] = {}
        for other in others[eligible][np.argsort(-likeness[eligible], kind="stable")]:
            by_bot.setdefault(self._specimens[other].bot, int(other))
            if len(by_bot) == _CANDIDATES:
                break
        return list(by_bot.values())

    def _compare(self, older: int, newer: int) -> Copy:
        first, second = self._specimens[older], self._specimens[newer]
        shared = np.intersect1d(self._code[older], self._code[newer], True)
        smaller = min(len(self._code[older]), len(self._code[newer]))
        telling = np.intersect1d(self._choices[older], self._choices[newer], True)
        if self._public[older] and self._public[newer]:
            telling = NO_KEYS  # They play alike because both are what everyone was given.
        agreement = first.choices.agreement(second.choices, telling)
        return Copy(first, second, shared, len(shared) / max(smaller, 1), agreement)
