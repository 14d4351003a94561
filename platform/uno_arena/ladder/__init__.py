"""The ladder: who plays whom next, what each result says about skill, and the standings."""
