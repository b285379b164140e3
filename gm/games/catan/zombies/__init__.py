"""Settlers of Catan and Zombies, after Christian Busch's variant (rules Z1 to Z24)."""
