"""Set-up positions that several tests share."""

HOMES = {"France": ["BRE", "MAR", "PAR"], "Germany": ["BER", "KIE", "MUN"]}

# France has a nuke in the field, and a scud that covers Gascony and Picardy.
ARMED = {
    "phase": "S1902M",
    "units": {"France": ["A BUR", "A MAR"], "Germany": ["A MUN", "A BER"]},
    "centers": HOMES,
    "nukes": {"France": ["BUR", "PAR"]},
    "scuds": {"France": ["BRE"]},
}

# Munich is a crater, and Germany's units stand in its cloud.
FOGGED = {
    "phase": "S1902M",
    "units": {"France": ["A PAR"], "Germany": ["A RUH", "A BER"]},
    "centers": {"France": HOMES["France"], "Germany": ["BER", "KIE"]},
    "destroyed": ["MUN"],
    "fallout": dict.fromkeys(["BER", "BOH", "BUR", "KIE", "RUH", "SIL", "TYR"], "S1904M"),
}

WINTER = {"phase": "W1901A", "units": {"France": ["A BUR"], "Germany": ["A MUN"]}, "centers": HOMES}

TWO = ("France", "Germany")
