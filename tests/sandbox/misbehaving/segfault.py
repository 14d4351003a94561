"""Reads address zero.

failure = "crash"
cause = "SIGSEGV"
"""

import ctypes


def play(view):
    return ctypes.string_at(0)
