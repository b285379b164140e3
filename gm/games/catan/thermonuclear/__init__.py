"""Thermonuclear Warfare on Catan, after Walt Destler: docs/rules/thermonuclear-catan.md."""
