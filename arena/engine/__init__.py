"""The rules of Uno, as a state machine with no I/O.

Each module builds on those before it: `cards` and `moves`; the `table`, which is the public state;
the `events` that change it; a `round`; the rules of `play`; an `edition`; and a `game`.
"""
