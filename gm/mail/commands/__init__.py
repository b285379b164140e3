"""Mail commands: how they are spelt, and what a letter asks for."""
