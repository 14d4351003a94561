"""The measurements of `uno-arena bench`, which compare our speed with RLCard's in one run."""
