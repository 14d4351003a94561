"""The manual's path from a heuristic to a network, and its pages on training, as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arena import training

ROOT = Path(__file__).parents[2]


def blocks(page):
    return re.findall(
        r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs/authors" / f"{page}.md").read_text()
    )


def shell(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    extra = {"PATH": path}
    ran = subprocess.run(["sh", "-ec", script], env=os.environ | extra, capture_output=True)
    assert ran.returncode == 0, ran


def test_the_example_learns_to_beat_counter_at_the_end_of_the_manuals_path(uno):
    """Every command is the manual's, but with fewer games."""
    results = {}
    for language, block in blocks("stronger"):
        if language == "python":
            name = block.partition("\n")[0].removeprefix("# ")
            Path(name).write_text(block.replace("games=200", "games=6"))
            continue
        *commands, match = block.splitlines()
        shell("\n".join(commands))
        _, _, bot, *words = match.split()
        games = 60 if bot == "trained.zip" else 4
        results[bot] = uno("play", bot, *words, "--games", games, "--json").json["bots"][0]

    assert list(results) == ["heuristic.py", "tuned.py", "searcher.py", "trained.zip"]
    assert {(bot["faults"], bot["forfeits"]) for bot in results.values()} == {(0, 0)}
    assert "'wild': -" in Path("tuned.py").read_text().splitlines()[-1]
    assert results["trained.zip"]["win_rate"] > 0.5


@pytest.mark.parametrize(
    ("page", "last_name"), [("training", "played"), ("evaluating", "decision")]
)
def test_the_pages_code_runs(folder, page, last_name):
    names = {}
    for language, block in blocks(page):
        if language == "python":
            exec(block.replace("games=20", "games=2"), names)
    assert names[last_name]


def test_every_public_name_and_every_part_of_an_observation_is_described():
    page = (ROOT / "docs/authors" / "training.md").read_text()
    parts = training.observation_parts(training.BatchEnv(1).rules, 2, rich=True)
    assert [
        name for name in (*training.__all__, *parts) if not re.search(rf"\b{name}\b", page)
    ] == []
