"""The rules of one round, as a state machine with no I/O.

`round` holds the table and what can be done to it. Each other module is one chapter of the rule
book, and `playbook` binds the chapters that a rule set needs.
"""
