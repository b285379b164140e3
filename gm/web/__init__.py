"""The web door (internal)."""
