"""Pure rules: no database, mail, clock, network or global random."""
