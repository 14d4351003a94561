"""Looking ahead: a compiled kernel for the classic deck, and the plain engine for the rest."""
