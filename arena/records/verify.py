"""Reading a log back: it is played again from its seed, and must come out the same."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from arena.engine.choices import CHOICE_FOR, IllegalMoveError, encode
from arena.engine.events import Deal, Fault, Forfeit, NameColor, NewRound
from arena.engine.game import Game, GameResult
from arena.engine.journal import Logged, read_journal
from arena.engine.moves import ACCEPT, DRAW, PASS
from arena.records.log import FORMAT, heading
from arena.records.record import Record
from arena.referee.match import Match
from arena.rules import RulesError
from arena.rules.revisions import REVISION, read_rules

_FIELDS = {
    "format": int,
    "revision": int,
    "seed": str,
    "games": int,
    "board": int,
    "leg": int,
    "rules": dict,
    "bots": list,
    "scores": list,
    "ranks": list,
    "rounds": list,
}


class LogError(ValueError):
    """The log is incomplete, illegal or doesn't match its seed. The message says where."""


def read_log(lines: Iterable[str]) -> Record:
    """The match that a log describes. Raises LogError at the first thing that is wrong.

    The record has fewer games than its match only if the log says that play was interrupted.
    """
    match: Match | None = None
    expected = 0
    results: list[GameResult] = []
    for number, text in enumerate(lines, start=1):
        if not text.strip():
            continue
        try:
            line = _read_line(text)
            if match is None:
                match = _read_match(line)
                expected = _games_expected(match, line)
            _check_place(match, expected, results, line)
            results.append(_replay(match, line))
        except (LogError, RulesError) as error:
            raise LogError(f"Line {number}: {error}") from None
    if match is None:
        raise LogError("The log is empty.")
    if len(results) < expected:
        raise LogError(f"The log is cut short: it has {len(results)} of {expected} games.")
    return Record(match, results)


def read_game(text: str) -> Record:
    """A record of just the game on one line of a log. Raises LogError if that line is wrong."""
    try:
        line = _read_line(text)
        match = _read_match(line)
        return Record(match, [_replay(match, line)])
    except (LogError, RulesError) as error:
        raise LogError(f"The game can't be replayed: {error}") from None


def read_result(text: str) -> tuple[list[str], list[int], list[int]]:
    """The bots, ranks and scores by seat that one line claims. The game is not replayed."""
    line = _read_line(text)
    for name, kind in (("bots", str), ("ranks", int), ("scores", int)):
        if [type(each) for each in line[name]] != [kind] * len(line["bots"]):
            raise LogError(f'the field "{name}" is garbled.')
    if 0 not in line["ranks"]:
        raise LogError('the field "ranks" has no first place.')
    return line["bots"], line["ranks"], line["scores"]


def _read_line(text: str) -> dict[str, Any]:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        raise LogError(
            "this is not a whole line of JSON. The log is cut or garbled, or has been reformatted: "
            "it needs one game on each line, and nothing else."
        ) from None
    if not isinstance(line, dict):
        raise LogError("this is not a game. A log has one JSON object on each line.")
    for name, latest in (("format", FORMAT), ("revision", REVISION)):
        if line.get(name, latest) not in range(1, latest + 1):
            raise LogError(
                f"the log's {name} is {_quote(line[name])}; this release reads up to {latest}."
            )
    for name, kind in _FIELDS.items():
        if type(line.get(name)) is not kind:
            raise LogError(f'the field "{name}" is missing or garbled.')
    return line


def _read_match(line: dict[str, Any]) -> Match:
    if not all(isinstance(name, str) for name in line["bots"]):
        raise LogError('the field "bots" should list names.')
    by_seat, repeats_deals = tuple(line["bots"]), line["format"] == 1
    match = Match(line["seed"], read_rules(line["rules"]), by_seat, line["games"], repeats_deals)
    if line["board"] not in range(match.boards) or line["leg"] not in range(match.legs):
        raise LogError("the match has no such board or leg.")
    seating = match.seating(line["leg"])
    return replace(match, bots=tuple(by_seat[seating.index(bot)] for bot in range(len(by_seat))))


def _games_expected(match: Match, line: dict[str, Any]) -> int:
    games = line.get("interrupted_after", match.games)
    if type(games) is not int or not 0 < games <= match.games:
        raise LogError('the field "interrupted_after" is garbled.')
    return games


def _check_place(
    match: Match, expected: int, before: Sequence[GameResult], line: dict[str, Any]
) -> None:
    if len(before) == expected:
        raise LogError(f"the match has only {expected} games.")
    index = before[-1].board * match.legs + before[-1].leg + 1 if before else 0
    board, leg = divmod(index, match.legs)
    place = line["board"], line["leg"]
    in_match = place[0] in range(match.boards) and place[1] in range(match.legs)
    after_gap = expected < match.games and in_match and place > (board, leg)
    if place != (board, leg) and not after_gap:
        raise LogError(
            f"board {board}, leg {leg} should come next, not board {_quote(line['board'])}, "
            f"leg {_quote(line['leg'])}. A game is missing or out of order."
        )
    if line["seed"] != match.seed or read_rules(line["rules"]) != match.rules:
        raise LogError("the seed or the rules are not those of the first line.")


def _replay(match: Match, line: dict[str, Any]) -> GameResult:
    game = match.new_game(line["board"], line["leg"])
    claim = _Claim(line["rounds"], match.players, f"board {game.board}, leg {game.leg}")
    while True:
        game.advance()
        claim.check(game.journal)
        game.journal.clear()
        if game.over:
            break
        game.choose(claim.choice(game))
    claim.check_nothing_follows()
    truth = heading(match, game)
    # A log may name a later revision than its rules need, since that can play them too.
    truth |= {"rules": line["rules"], "revision": max(truth["revision"], line["revision"])}
    for name, true in truth.items():
        if not _same(claimed := line.get(name), true):
            raise LogError(f'"{name}" should be {_quote(true)}, not {_quote(claimed)}.')
    return game.result()


class _Claim:
    """The events that one line of a log claims, which are checked as the engine replays them."""

    def __init__(self, rounds: list[Any], players: int, game: str) -> None:
        self._players = players
        self._rounds = rounds
        self._game = game
        self._round = -1
        self._events: list[Any] = []
        self._next = 0

    def check(self, journal: Iterable[str]) -> None:
        """Raises LogError unless the line's next events are those in `journal`."""
        for event in read_journal("".join(journal)):
            if isinstance(event, Logged):
                claimed, true = self._peek(), event.as_dict()
                if not _same(claimed, true):
                    raise self._wrong(f"the log has {_quote(claimed)}, but it was {_quote(true)}.")
                self._next += 1
            elif isinstance(event, NewRound):
                self._start_round(event)
            elif isinstance(event, Deal):
                self._check_deal(event)

    def check_nothing_follows(self) -> None:
        self._check_round_is_spent()
        if len(self._rounds) > self._round + 1:
            raise LogError(f"{self._game}: the game was over after round {self._round}.")

    def choice(self, game: Game) -> int:
        """The choice that would explain the next event. `check` then sees whether it does."""
        round, event = game.round, self._peek()
        kind, moves = event.get("type"), round.moves
        wanted: object = None
        if event.get("seat") == round.seat:
            if kind in (Fault.type, Forfeit.type) and event.get("phase") == round.phase.name:
                for trouble, choice in CHOICE_FOR.items():
                    if trouble == event.get("reason"):
                        return choice
            elif kind == round.phase.play_event and any(move.card for move in moves):
                wanted = event.get("move")
            elif kind == NameColor.type:
                wanted = f"color:{event.get('color')}"
            elif kind in moves:
                wanted = kind
        if wanted is None:
            # These moves have no event of their own, so only later events can reveal them.
            wanted = next((move for move in (PASS, ACCEPT, DRAW) if move in moves), None)
        try:
            return encode(wanted, moves)
        except IllegalMoveError:
            raise self._wrong(
                f"the log has {_quote(event)}, but seat {round.seat} was to choose from "
                f"{' '.join(moves)}."
            ) from None

    def _start_round(self, event: NewRound) -> None:
        self._check_round_is_spent()
        self._round += 1
        match self._rounds[self._round : self._round + 1]:
            case [{"dealer": dealer, "hands": list(), "events": list() as events}]:
                self._events, self._next = events, 0
            case _:
                raise LogError(f"{self._game}: round {self._round} is missing or garbled.")
        if not _same(dealer, event.dealer):
            raise LogError(
                f"{self._game}, round {self._round}: the dealer was seat {event.dealer}."
            )

    def _check_deal(self, event: Deal) -> None:
        assert event.cards
        hands = self._rounds[self._round]["hands"]
        if len(hands) != self._players:
            raise LogError(
                f"{self._game}, round {self._round}: it has hands for {len(hands)} seats."
            )
        if hands[event.seat] != list(event.cards):
            raise LogError(
                f"{self._game}, round {self._round}: the seed deals seat {event.seat} "
                f"{' '.join(event.cards)}, which is not the hand in the log."
            )

    def _check_round_is_spent(self) -> None:
        if self._next < len(self._events):
            raise self._wrong("the round was already over.")

    def _peek(self) -> dict[str, Any]:
        if self._next == len(self._events):
            raise self._wrong("the round stops before its end.")
        event = self._events[self._next]
        if not isinstance(event, dict):
            raise self._wrong(f"{_quote(event)} is not an event.")
        return event

    def _wrong(self, why: str) -> LogError:
        return LogError(f"{self._game}, round {self._round}, event {self._next}: {why}")


def _same(claimed: object, true: object) -> bool:
    """Compares two JSON values. Unlike in Python, true is not equal to 1."""
    if claimed != true:
        return False
    if isinstance(claimed, dict) and isinstance(true, dict):
        return all(type(claimed[name]) is type(value) for name, value in true.items())
    return type(claimed) is type(true)


def _quote(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 200 else text[:200] + "..."
