"""Bots play many games of a Catan ruleset over all its player counts, with every step checked.

python -m tests.bench.catan_games RULESET [GAMES] [OPTION=VALUE]...
"""

import sys
from collections import Counter
from statistics import median, quantiles

from tests.games.catan.audit import audit, player_counts


def main(name, count="500", *options):
    given = dict(option.split("=", 1) for option in options)
    games = [audit(name, number, given) for number in range(int(count))]
    for players in (*player_counts(name), "all"):
        some = [game for game in games if players in (game["players"], "all")]
        turns = [game["turns"] for game in some]
        low, *_, high = quantiles(turns, n=10)
        waits = sum(game["waits"] for game in some) / sum(turns)
        endings = Counter(game["ending"] for game in some).most_common()
        print(
            f"{players} players: {len(some)} games, median {median(turns):.0f} turns"
            f" (eight in ten take {low:.0f} to {high:.0f}), {waits:.2f} waits a turn;",
            ", ".join(f"{how} {n}" for how, n in endings),
        )
    facts = sum((game["facts"] for game in games), Counter())
    print("A game has:", ", ".join(f"{k} {n / len(games):.1f}" for k, n in facts.most_common()))


if __name__ == "__main__":
    main(*sys.argv[1:])
