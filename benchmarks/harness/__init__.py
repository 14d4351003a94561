"""What the benchmarks share: their flags, a site to measure, and bots and leagues to play."""
