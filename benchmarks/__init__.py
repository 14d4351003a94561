"""Measurements of the product. The manual gives their figures.

Each module here answers one question, and runs from a checkout as `python -m benchmarks.NAME`.
`speed` is `uno-arena bench`, and `harness` is what they share. The wheel holds only those two.
"""
