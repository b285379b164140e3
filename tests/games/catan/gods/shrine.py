"""Gods of Catan for tests. Everyone has a building, or the game would be over (G24)."""

from tests.games.catan.match import THREE, Match

HOMES = {"Red": [3], "Blue": [38], "White": [48], "Orange": [28], "Green": [60]}
# A hex of each terrain on the fixed board, and what a prayer there costs.
SHRINES = {
    "hills": ("E", "2 brick"),
    "forest": ("C", "2 lumber"),
    "fields": ("H", "2 grain"),
    "pasture": ("B", "2 wool"),
    "mountains": ("A", "2 ore"),
    "desert": ("K", "wool ore"),
    "water": ("S1", "wool ore"),
}


def gods(seats=THREE, settlements=(), **position):
    """A seat that `settlements` leaves out has its home."""
    homes = {seat: HOMES[seat] for seat in seats} | dict(settlements)
    return Match("gods-of-catan", seats, settlements=homes, **position)


def devout(terrain, *dice, hands=(), temples=(), **position):
    """Red has a temple on this terrain, and the sacrifice besides what `hands` gives."""
    hex, price = SHRINES[terrain]
    hands = dict(hands)
    hands["Red"] = f"{price} {hands.get('Red', '')}"
    return gods(temples={hex: ["Red"]} | dict(temples), hands=hands, dice=dice, **position)


def granted(terrain, *dice, **position):
    """Red has prayed, and the first of the dice has fallen."""
    game = devout(terrain, *dice, **position)
    game.do("Red", f"pray {SHRINES[terrain][0]}")
    return game


def using(terrain, die, line, *dice, **position):
    """Red has used the power, and is still on turn."""
    game = granted(terrain, die, *dice, **position)
    game.do("Red", f"{line}; stay")
    return game


def awaited(game):
    return game.position().get("awaiting", {})


def legal(game, seat="Red", start=""):
    return [line for line in game.rules.legal(game.view(seat)) if line.startswith(start)]
