"""Standard Diplomacy (internal)."""
