"""Fogpost. Only `gm.games.api` and `gm.games.dice` are public; all else is internal."""
