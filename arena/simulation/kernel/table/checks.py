"""Checks on what comes from Python, which is all that stands between a bot and raw memory."""

from operator import index
from typing import Any

import cython


def checked(name: str, value: Any, low: int, high: int) -> int:
    """The value, if it is a whole number from `low` to `high`."""
    number = index(value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}.")
    return number


def checked_list(name: str, values: Any, length: int, low: int, high: int) -> list[int]:
    """The values, if there are `length` of them and each is from `low` to `high`."""
    if len(values) != length:
        raise ValueError(f"{name} must have {length} items.")
    return [checked(name, values[place], low, high) for place in range(length)]


def checked_bytes(name: str, values: Any, longest: cython.int, high: cython.int) -> bytes:
    """The bytes, if there are at most `longest` and none is over `high`."""
    if type(values) is not bytes:
        raise TypeError(f"{name} must be bytes.")
    data: bytes = values
    if len(data) > longest:
        raise ValueError(f"{name} must have at most {longest} items.")
    value: cython.uchar
    for value in data:
        if value > high:
            raise ValueError(f"Each of {name} must be at most {high}.")
    return data
