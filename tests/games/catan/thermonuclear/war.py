from tests.games.catan.match import Match

NINE = list("ABCDFGHMN")  # half of the numbered hexes, without E and T


class War(Match):
    def name(self, hex):
        return self.state.table.board.frame.hex_names[hex]


def war(**position):
    return War("thermonuclear-catan", **position)
