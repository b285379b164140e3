"""Settlers of Catan and Zombies behind the ruleset interface."""

from gm.games.api import Option
from gm.games.catan.ruleset import Catan, fact_type
from gm.games.catan.zombies import facts
from gm.games.catan.zombies.bot import ZombieBot
from gm.games.catan.zombies.gestures import ZombieGestures
from gm.games.catan.zombies.report import ZombieReporter
from gm.games.catan.zombies.rules import ZombieRules

ORDER_HELP = """\
One order on a line. A hex is a letter, a corner a number, an edge two corners.
Set-up (a settlement and the far end of its road, best first)
  prefer 21-22 44-45
After the roll, first
  zombie E
After a 7, first (a card pays 1, a road 2, a settlement 4, reducing a city 5)
  pay 2 wool road 44-45
  pay city 21 settlement 44
  discard 2 wool 2 ore (only with the option discard=on)
Building (a card costs two of wool, grain and ore)
  road 21-22-23
  settle 23
  city 21
  buy [wool ore]
Trading
  bank 4 wool for ore
  offer 2 wool for ore [to Blue]
  if accepted, settle 12 and end
  otherwise, by tonight, end
  yes
  no
  counter ore for 3 wool
  trade ore for 2 wool [with Red]
  withdraw
Cards
  play knight E (clears it of zombies)
  play roads 21-22 22-23
  play plenty wool ore
  play monopoly ore
The turn
  try buy (skipped if it would be refused)
  wait (keeps the turn)
  end
At any time
  plan city 21 buy
  always zombie auto
  always pay cards roads cities settlements | ask
  always discard wool ore (the cards that you pay first)
  always preroll roll | knight | ask
  always end manual
  always pass on
  always trade wool brick for ore grain | no | ask
  always news on"""


class ZombieCatan(Catan):
    title = "Catan and Zombies"
    seats = Catan.seats[:4]
    options = (
        *Catan.options,
        Option(
            "discard",
            ("off", "on"),
            "Whether a 7 also halves hands of 8 cards or more.",
            label="Discard on a 7",
            words=("no", "yes"),
        ),
    )
    order_help = ORDER_HELP
    fact_type = fact_type(facts)
    chapters = ((ZombieRules(), ZombieBot, ZombieReporter),)
    gestures = (ZombieGestures,)
