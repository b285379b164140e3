"""Tables, the game lock and migrations (internal)."""
