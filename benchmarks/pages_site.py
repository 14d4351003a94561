"""The former name of `benchmarks.harness.large_league`."""

from benchmarks.harness.large_league import fill

__all__ = ["fill"]
