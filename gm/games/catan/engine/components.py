"""The game's components and costs, and where pieces may go. Nothing here sees a secret."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from gm.games.catan.engine.base_classes import Register, Ware
from gm.games.catan.model.awards import Award, LargestArmy, LongestRoad, longest_trail
from gm.games.catan.model.board import ANY, CITY, DESERT, EMPTY, ROAD, SETTLEMENT, WATER, PieceKind
from gm.games.catan.model.cards import BRICK, GRAIN, LUMBER, ORE, WOOL, Cards, plus
from gm.games.catan.model.frame import USUAL_RINGS, Frame
from gm.games.catan.model.state import KNIGHT, POINT, Hand, Table, View

CARD = "card"


# A seat's pieces change far less often than these two are asked about them.
@lru_cache(maxsize=256)
def corners_on(frame: Frame, roads: tuple[int, ...]) -> frozenset[int]:
    return frozenset(corner for edge in roads for corner in frame.ends[edge])


@lru_cache(maxsize=256)
def traced_roads(frame: Frame, roads: tuple[int, ...], homes: tuple[int, ...]) -> tuple[int, ...]:
    """Return the roads that lead, along one another, to one of the buildings."""
    left, front, found = set(roads), list(homes), []
    while front:
        for edge, far in frame.links[front.pop()]:
            if edge in left:
                left.remove(edge)
                found.append(edge)
                front.append(far)
    return tuple(found)


class Components:
    """Components and legality. A `..._fault` method returns why not, or "" if it is legal."""

    players = range(3, 7)
    rings = USUAL_RINGS  # of hexes around the island
    # Every kind of card that a hand can hold. The five resources come first.
    resources: tuple[str, ...] = ("lumber", "brick", "wool", "grain", "ore")
    aliases: Mapping[str, int] = {
        **dict.fromkeys(("wood", "timber", "log"), LUMBER),
        **dict.fromkeys(("clay", "mud"), BRICK),
        **dict.fromkeys(("sheep", "lamb", "fleece"), WOOL),
        **dict.fromkeys(("wheat", "corn", "hay", "straw"), GRAIN),
        **dict.fromkeys(("rock", "stone", "iron", "metal"), ORE),
    }
    wares: tuple[Ware, ...] = ()
    yields: Mapping[str, int] = {
        "forest": LUMBER,
        "hills": BRICK,
        "pasture": WOOL,
        "fields": GRAIN,
        "mountains": ORE,
    }
    barren: tuple[str, ...] = (DESERT, WATER, EMPTY)  # terrain that bears no token
    other_terrain: tuple[str, ...] = ()  # a variant's, which may bear one
    piece_kinds: tuple[PieceKind, ...] = (
        PieceKind(ROAD, "roads", 15, (1, 1, 0, 0, 0), on_edge=True),
        PieceKind(SETTLEMENT, "settlements", 5, (1, 1, 1, 1, 0), points=1),
        PieceKind(CITY, "cities", 4, (0, 0, 0, 2, 3), points=2),
    )
    route_pieces: tuple[str, ...] = (ROAD,)  # the kinds that a longest route is made of
    costs: Mapping[str, Cards] = {k.name: k.cost for k in piece_kinds} | {CARD: (0, 0, 1, 1, 1)}
    # Named decks, beside the development deck. They keep their order, and share no card's name.
    decks: Mapping[str, Mapping[str, int]] = {}
    awards: tuple[Award, ...] = (LongestRoad(), LargestArmy())
    registers: tuple[Register, ...] = ()
    goal = 10
    robber = "robber"  # what he is called; "" if there is none
    open_hands = False
    keeps_distance = True  # no two buildings can ever be one edge apart
    bridges = False  # a road can come to lie between two waters
    uses_sea = False  # orders name sea hexes, and their corners and edges

    def __init__(self) -> None:
        self.no_cards: Cards = (0,) * len(self.resources)
        self.supply = {kind.name: kind.supply for kind in self.piece_kinds}
        bought = {k.name: k.cost for k in self.piece_kinds if k.cost and k.name not in self.costs}
        costs = {**self.costs, **bought}
        self.costs = {thing: plus(self.no_cards, cost) for thing, cost in costs.items()}
        self._scoring = [kind for kind in self.piece_kinds if kind.points]

    def bank_size(self, large: bool) -> int:
        return 24 if large else 19

    def full_bank(self, large: bool) -> Cards:
        return (self.bank_size(large),) * len(self.resources)

    def hand_limit(self, table: Table, seat: int) -> int:
        """Return the most cards that a seat can hold on a 7 without discarding (B6)."""
        return 7

    def deck(self, large: bool) -> dict[str, int]:
        others = dict.fromkeys(("roads", "plenty", "monopoly"), 3 if large else 2)
        return {KNIGHT: 20 if large else 14, POINT: 5} | others

    def card_counts(self, large: bool) -> dict[str, int]:
        """Return the cards of the development deck and of every named deck."""
        named = {card: n for cards in self.decks.values() for card, n in cards.items()}
        return self.deck(large) | named

    def deck_of(self, card: str) -> str:
        """Return the named deck that a card belongs to; "" for a development card."""
        return next((name for name, cards in self.decks.items() if card in cards), "")

    def all_cards(self, table: Table) -> dict[str, int]:
        """Return every such card in this game, wherever it is."""
        return self.card_counts(table.board.large)

    def spare(self, table: Table, seat: int, piece: str) -> int:
        return self.supply[piece] - len(table.pieces.of(piece)[seat])

    def points(self, table: Table, seat: int, hand: Hand | None = None) -> int:
        """Return a seat's public points and, given its hand, its point cards too."""
        points = 0
        for kind in self._scoring:
            points += kind.points * len(table.pieces.of(kind.name)[seat])
        for at, holder in enumerate(table.holders):
            if holder == seat:
                points += self.awards[at].points
        if hand and hand.face_down:
            points += hand.face_down.count(POINT)
        return points + table.played[seat].count(POINT)

    def harbours_work(self, table: Table) -> bool:
        return True

    def map_markers(self, table: Table) -> Iterable[tuple[str, int]]:
        """Return the name and hex of each map marker that follows from other state."""
        return ()

    def rates(self, table: Table, seat: int) -> list[int]:
        """Return how many of each resource the bank takes for one card (B7)."""
        rates = [4] * len(self.resources)
        harbour_at = table.board.harbour_at if self.harbours_work(table) else {}
        for corner in table.pieces.homes(seat):
            if corner in harbour_at:
                if harbour_at[corner] == ANY:
                    rates = [min(rate, 3) for rate in rates]
                else:
                    rates[harbour_at[corner]] = 2
        return rates

    def hex_yield(self, table: Table, hex: int) -> int:
        """Return what a settlement there gets when the hex's number is rolled."""
        return 0 if hex == table.robber else 1

    def harvest(self, table: Table, hex: int, corner: int) -> Iterable[int]:
        """Return the cards that the building on a corner draws from a hex, the robber apart."""
        resource = self.yields.get(table.board.terrain[hex])
        return () if resource is None else (resource,) * table.pieces.buildings[corner][1]

    def card_fault(self, view: View, card: str) -> str:
        """Return why a card cannot be played, apart from whose turn it is (B9)."""
        if card not in view.hand.face_down:
            return f"you hold no {card} card"
        if view.table.card_played:
            return "you have already played a development card this turn"
        if view.hand.face_down.count(card) == view.hand.new.count(card):
            return "a card cannot be played in the turn that it came"
        return ""

    def trade_fault(self, table: Table, seat: int, partner: int) -> str:
        return "" if table.on_turn in (seat, partner) else "one of you must be on turn"

    # Where pieces may go (B3, B4)

    def road_corners(self, table: Table, seat: int) -> set[int]:
        """Return the corners on the roads that count as a seat's own."""
        return set(corners_on(table.board.frame, table.pieces.roads[seat]))

    def route_corners(self, table: Table, seat: int) -> set[int]:
        """Return the corners that a seat's roads, and any ships, lead to."""
        corners = self.road_corners(table, seat)
        for piece in self.route_pieces:
            if piece != ROAD:
                corners |= corners_on(table.board.frame, table.pieces.of(piece)[seat])
        return corners

    def occupants(self, table: Table) -> Mapping[int, int]:
        """Return, by corner, the owner of each piece that blocks and cuts other seats' roads."""
        return table.pieces.building_owner

    def route_length(self, table: Table, seat: int) -> int:
        """Return the length of a seat's longest route (B11)."""
        frame, occupants = table.board.frame, self.occupants(table)
        homes, edges = table.pieces.homes(seat), list[tuple[int, int]]()
        for layer, piece in enumerate(self.route_pieces):
            # Each kind has corners of its own, so that two kinds join only at the seat's buildings.
            shift = layer * len(frame.corner_points)
            for edge in table.pieces.of(piece)[seat]:
                a, b = frame.ends[edge]
                # A rival's piece parts the edges that meet there, so each gets an end of its own.
                if a not in homes:
                    a = a + shift if occupants.get(a, seat) == seat else -2 * len(edges) - 1
                if b not in homes:
                    b = b + shift if occupants.get(b, seat) == seat else -2 * len(edges) - 2
                edges.append((a, b))
        return longest_trail(edges)

    def route_lengths(self, table: Table) -> tuple[int, ...]:
        return tuple(self.route_length(table, seat) for seat in range(len(table.seats)))

    def blocked(self, table: Table, seat: int, corner: int) -> bool:
        """Return whether a seat's roads may not go on from a corner."""
        return self.occupants(table).get(corner, seat) != seat

    def road_starts(self, table: Table, seat: int) -> set[int]:
        """Return the corners that a new road may start from."""
        road_starts = self.road_corners(table, seat)
        taken = road_starts & self.occupants(table).keys()
        road_starts.difference_update([at for at in taken if self.blocked(table, seat, at)])
        road_starts.update(table.pieces.homes(seat))
        return road_starts

    def edge_fault(self, table: Table, seat: int, edge: int) -> str:
        """Return why no road can lie on an edge, however it might be reached."""
        if edge in table.pieces.road_owner:
            return "a road is there already"
        return "" if edge in table.board.land_edges else "it has no land on either side"

    def site_fault(self, table: Table, corner: int) -> str:
        """Return why no settlement can stand on a corner, however it might be reached."""
        buildings = table.pieces.buildings
        if corner in buildings:
            return "a building is there already"
        if not buildings.keys().isdisjoint(table.board.frame.next_to[corner]):
            return "a building is only one edge away"
        return "" if corner in table.board.land_corners else "it is not on land"

    def road_fault(self, table: Table, seat: int, edge: int) -> str:
        if fault := self.edge_fault(table, seat, edge):
            return fault
        ends = table.board.frame.ends[edge]
        if self.road_starts(table, seat).isdisjoint(ends):
            if self.road_corners(table, seat).isdisjoint(ends):
                return "it does not join your roads or buildings"
            return "another player's building is in the way"
        return "" if self.spare(table, seat, ROAD) else "you have no road left"

    def settlement_fault(self, table: Table, seat: int, corner: int) -> str:
        if fault := self.site_fault(table, corner):
            return fault
        if corner not in self.route_corners(table, seat):
            return f"no {' or '.join(self.route_pieces)} of yours leads there"
        return "" if self.spare(table, seat, SETTLEMENT) else "you have no settlement left"

    def city_fault(self, table: Table, seat: int, corner: int) -> str:
        if corner not in table.pieces.settlements[seat]:
            return "you have no settlement there"
        return "" if self.spare(table, seat, CITY) else "you have no city left"

    def free_places(self, table: Table, piece: str) -> list[int]:
        """Return the places where the GM is offered to add a piece of this kind."""
        if any(kind.on_edge for kind in self.piece_kinds if kind.name == piece):
            taken = {at for kind in self.route_pieces for at in table.pieces.owners(kind)}
            return sorted(table.board.land_edges - taken)
        return sorted(table.board.land_corners - self.occupants(table).keys())

    def road_spots(self, table: Table, seat: int) -> list[int]:
        if not self.spare(table, seat, ROAD):
            return []
        links = table.board.frame.links
        near = {edge for corner in self.road_starts(table, seat) for edge, _ in links[corner]}
        return [edge for edge in sorted(near) if not self.edge_fault(table, seat, edge)]

    def settlement_spots(self, table: Table, seat: int) -> list[int]:
        if not self.spare(table, seat, SETTLEMENT):
            return []
        reached = self.route_corners(table, seat)
        return [at for at in sorted(reached) if not self.site_fault(table, at)]

    def city_spots(self, table: Table, seat: int) -> list[int]:
        return [at for at in table.pieces.settlements[seat] if not self.city_fault(table, seat, at)]

    def routes(self, table: Table, seat: int) -> Iterator[dict[int, int]]:
        """Yield the corners that one more road reaches, then two, and so on.

        Each corner maps to the lowest edge that begins a shortest way there.
        """
        links, seen = table.board.frame.links, self.road_starts(table, seat)
        front = dict.fromkeys(seen, -1)
        while True:
            reached: dict[int, int] = {}
            for corner, first in front.items():
                for edge, far in links[corner]:
                    if far not in seen and not self.edge_fault(table, seat, edge):
                        way = edge if first < 0 else first
                        if way < reached.get(far, way + 1):
                            reached[far] = way
            if not reached:
                return
            yield reached
            seen.update(reached)
            front = {at: way for at, way in reached.items() if not self.blocked(table, seat, at)}

    # Who is where

    def building_points(self, table: Table, hex: int) -> list[int]:
        """Return each seat's building points on a hex."""
        stakes, buildings = [0] * len(table.seats), table.pieces.buildings
        for corner in table.board.frame.corners_of[hex]:
            if corner in buildings:
                seat, size = buildings[corner]
                stakes[seat] += size
        return stakes

    def hexes_of(self, table: Table, seat: int) -> set[int]:
        """Return the hexes, water included, that touch a seat's buildings."""
        hexes_at = table.board.frame.hexes_at
        return {hex for corner in table.pieces.homes(seat) for hex in hexes_at[corner]}

    def traced(self, table: Table, seat: int) -> tuple[int, ...]:
        """Return a seat's roads that lead to one of its buildings, even past a rival's."""
        pieces = table.pieces
        return traced_roads(table.board.frame, pieces.roads[seat], pieces.homes(seat))
