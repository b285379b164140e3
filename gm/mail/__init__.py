"""The mail door: reading, commands, composing and transport (internal)."""
