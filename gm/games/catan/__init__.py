"""Catan by mail. Rule numbers such as B12 are those of docs/rules/catan.md."""
