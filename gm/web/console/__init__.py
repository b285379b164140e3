"""The GM's console: `looking` shows the game, and `mending` changes it."""
