"""Reads a class list: bytes become a sheet, its columns get meanings, and rows become people."""
