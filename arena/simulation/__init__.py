"""The compiled kernel, and looking ahead with it or with the plain engine."""
