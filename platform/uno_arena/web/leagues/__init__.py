"""The front page, a league's rules, and the pages from which staff run a league."""
