"""Nuclear Diplomacy on top of the standard game (internal). N-numbers cite its rule page."""
