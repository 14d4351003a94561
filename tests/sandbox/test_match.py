import pytest

from arena.house import HOUSE_BOTS
from arena.records.log import log_lines
from arena.records.replay import asks
from arena.referee.leg import briefing
from arena.referee.match import Match
from arena.rules import Rules
from arena.simulation.coverage import kernel_rules
from sandbox.errors import HostError
from sandbox.host.match import ask_bot, play_match
from sandbox.limits import Limits
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST, PLAY, bundle, duel, report_on

SET_ORDER_BOT = """
def play(view):
    return next(iter({str(move) for move in view.moves}))
"""


def test_every_back_end_gives_the_same_log(docker, remote_docker, bubblewrap, plain):
    bots = [bundle(HOUSE_BOTS["random"].read_bytes()), bundle(SET_ORDER_BOT)]
    match = Match("same", Rules(rounds=2), ("random", "sets"), games=140)
    outcomes = [
        play_match(match, bots, backend, Limits())
        for backend in (docker, remote_docker, bubblewrap, plain)
    ]
    assert len({"".join(log_lines(outcome.record)) for outcome in outcomes}) == 1
    for outcome in outcomes:
        for report in outcome.reports:
            assert report.failure is None
            assert report.decisions > 1000
            assert report.cpu_seconds > 0


def test_a_kernel_that_plays_differently_from_the_engine_is_the_hosts_fault(plain, monkeypatch):
    other_rules = kernel_rules(Rules(rounds=1, hand_size=6), 2)
    monkeypatch.setattr("arena.referee.running.kernel_rules", lambda rules, players: other_rules)
    with pytest.raises(HostError, match="differently from the plain engine"):
        duel(plain, HONEST)


def test_a_match_has_the_same_record_without_the_kernel(plain, monkeypatch):
    record = duel(plain, SET_ORDER_BOT, games=6).record
    monkeypatch.setattr("arena.simulation.compiled._load", lambda: (None, "It is left out."))
    assert duel(plain, SET_ORDER_BOT, games=6).record == record


def test_a_print_is_tagged_with_its_decision(bubblewrap):
    source = """
    print("loading")
    class Bot:
        asked = 0
        def play(self, view):
            print(view.seat, view.game, self.asked)
            self.asked += 1
            return view.moves[0]
    """
    report = report_on(bubblewrap, source, games=6)
    loading = [note for note in report.notes if note.game is None]
    assert [(note.leg, note.text) for note in loading] == [(0, "loading\n"), (1, "loading\n")]
    in_play = [note for note in report.notes if note.game is not None]
    assert len(in_play) == report.decisions
    assert all(note.text == f"{note.seat} {note.game} {note.decision}\n" for note in in_play)


def test_a_flood_of_prints_does_not_hide_a_traceback(bubblewrap):
    report = report_on(bubblewrap, "def play(view):\n    print('x' * 10**5)\n    1 / 0")
    faults = [note for note in report.notes if note.kind == "exception"]
    assert report.failure is None
    assert [note.decision for note in faults] == [0, 1, 2, 0, 1, 2]
    assert 'File "bot.py", line 3, in play\n    1 / 0' in faults[-1].text


@pytest.mark.parametrize("backend", ["bubblewrap", "bare_runner"], indirect=True)
def test_a_breakpoint_is_passed_with_a_hint(backend):
    report = report_on(backend, "def play(view):\n    breakpoint()\n    return view.moves[0]")
    assert [note.text[:25] for note in report.notes] == 2 * ["breakpoint() does nothing"]


@pytest.mark.parametrize("backend", ["bubblewrap", "bare_runner"], indirect=True)
def test_time_left_follows_the_clock(backend):
    source = """
    import time
    start = time.process_time()
    while time.process_time() < start + 0.3:
        pass
    def play(view):
        print(view.time_left)
        return view.moves[0]
    """
    report = report_on(backend, source, cpu_seconds=100, cpu_ms_per_decision=0)
    assert all(90 < float(left) < 99.8 for left in report.output.split())
    assert report.cpu_seconds > 0.5


def test_a_failure_in_one_leg_spares_the_next(bubblewrap):
    outcome = duel(bubblewrap, "def play(view):\n    return view.moves[0] if view.seat else exit()")
    assert outcome.reports[0].failure == "crash"
    forfeits = [[tally.forfeit for tally in game.tallies] for game in outcome.record.games]
    assert forfeits == [["crash", None], [None, None]]


def test_both_of_two_broken_bots_are_told_why(bubblewrap):
    match = Match("broken", Rules(), ("one", "two"), games=2)
    outcome = play_match(match, [bundle("import a"), bundle("import b")], bubblewrap, Limits())
    assert [report.cause[:19] for report in outcome.reports] == [
        'bot.py, line 1: "a"',
        'bot.py, line 1: "b"',
    ]


def test_partners_sit_in_separate_sandboxes(bubblewrap):
    match = Match("pairs", Rules(partners=True, rounds=1), ("us", "them"), games=4)
    outcome = play_match(match, [bundle("print('hi')" + PLAY), HONEST], bubblewrap, Limits())
    assert [(note.leg, note.seat) for note in outcome.reports[0].notes] == [
        (0, 0),
        (0, 2),
        (1, 1),
        (1, 3),
    ]


class SpyBackend(RecordingBackend):
    """Notes what each sandbox is sent, and which earlier ones were then still there."""

    def __init__(self, backend):
        super().__init__(backend)
        self.sent = b""
        self.still_running = {}

    def start(self, capacity):
        sandbox = super().start(capacity)
        number, channel = len(self.sandboxes) - 1, sandbox.wait_for_channel(0)
        send = channel.send

        def watch(data):
            if number not in self.still_running:
                earlier = enumerate(self.sandboxes[:number])
                self.still_running[number] = [
                    n for n, other in earlier if not other.wait_until_empty(0)
                ]
            self.sent += data
            send(data)

        channel.send = watch
        return sandbox


def test_a_bot_is_sent_nothing_until_the_last_legs_sandboxes_are_gone_and_never_the_seed(
    bubblewrap,
):
    spy = SpyBackend(bubblewrap)
    play_match(Match("hush-hush", Rules(rounds=1), ("a", "b"), 2), [HONEST] * 2, spy, Limits())
    assert spy.still_running == {0: [], 1: [0], 2: [], 3: [2]}
    assert b"def play" in spy.sent
    assert b"hush" not in spy.sent


def test_progress_is_told_while_a_bot_is_silent_and_can_stop_the_match(bubblewrap):
    told = []

    def stop_at_third(games):
        told.append(games)
        if len(told) == 3:
            raise InterruptedError

    backend = RecordingBackend(bubblewrap)
    with pytest.raises(InterruptedError):
        duel(backend, "import time\ntime.sleep(60)", on_progress=stop_at_third)
    assert told == [0, 0, 0]
    assert all(sandbox.wait_until_empty(0) for sandbox in backend.sandboxes)


def test_progress_ends_at_the_number_of_games(bubblewrap):
    told = []
    duel(bubblewrap, HONEST, games=6, on_progress=told.append)
    assert told == sorted(told)
    assert told[-1] == 6


@pytest.mark.parametrize(
    ("source", "answers", "failure"),
    [
        ("def play(view):\n    return view.moves[0]", b"\0\0\0", None),
        (
            "left = [0]\ndef play(view):\n    return view.moves[left.pop()] if left else exit()",
            b"\0",
            "crash",
        ),
    ],
)
def test_a_bot_can_be_asked_recorded_decisions_again(bubblewrap, source, answers, failure):
    record = duel(bubblewrap, HONEST).record
    batches = list(asks(record, 0, 0))[:3]
    told = briefing(record.match, 0, 0)
    given, report = ask_bot(bundle(source), told, batches, bubblewrap, Limits(), boards=1)
    assert (given, report.failure) == (answers, failure)


def test_a_match_needs_a_bundle_for_each_bot(plain):
    with pytest.raises(ValueError, match="2 bots, but 1 bundles"):
        play_match(Match("short", Rules(), ("a", "b"), 2), [HONEST], plain, Limits())
