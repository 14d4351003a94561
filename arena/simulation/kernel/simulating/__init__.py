"""`view.simulate`: guessing the hidden cards, and playing rounds out by a policy."""
