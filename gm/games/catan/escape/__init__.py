"""Escape from Catan, the cooperative scenario (rules E1 to E27)."""
