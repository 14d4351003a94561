"""Teaching a class: its roster, its grading runs, and the marks that they give."""
