"""How many planted cheats the flags find, and how many honest bots they name."""
