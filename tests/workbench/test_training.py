import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "trained" / "train.py"


def test_the_example_learns_and_its_zip_plays_in_the_sandbox(uno):
    subprocess.run([sys.executable, EXAMPLE, "--rounds", "1500"], check=True, capture_output=True)
    result = uno("compare", "trained.zip", "house:random", "--seed", "s", "--json").json
    assert (result["verdict"], result["warnings"]) == ("better", [])
