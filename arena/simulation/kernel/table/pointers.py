"""C's pointers to text and to bytes. Cython converts Python's own to them, but mypy can't know."""

from typing import Any

import cython

Letters: Any = cython.p_char
Bytes: Any = cython.p_uchar
