"""The tools that a bot's author runs on their own machine. Nothing here imports Django.

`commands/` is the command line, and the other folders do its work. The modules here are the
starter bot, and the code that reads or describes the bots and rules that an author names.
"""
