"""Measurements of the product. They are not installed, and the product never imports them.

Each module here answers one question, and runs from a checkout as `python -m benchmarks.NAME`.
`harness` is the code that they share. The speed benchmark is the command `uno-arena bench`.
"""
