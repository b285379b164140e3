"""Gods of Catan. Rule numbers such as G12 are those of docs/rules/gods-of-catan.md."""
