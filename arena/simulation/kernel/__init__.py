"""The game again, in Cython's pure Python mode, for speed alone.

The files in this folder are the rules, and each folder inside it says what it adds. The plain
engine is the authority, and a differential test holds these rules to it. Nothing imports these
files: `arena.simulation.build` joins them into one compiled module, so their top-level names must
all differ.

A `cfunc` trusts its arguments, and no array has its bounds checked. Everything else can be called
by a bot, so it must check all that it is given.
"""
