"""From the raw bytes of a mail to the sender's own new lines."""

from gm.mail.reading.letter import Aside, Bounce, Kind, Letter, Place, Problem
from gm.mail.reading.reader import read

__all__ = ["Aside", "Bounce", "Kind", "Letter", "Place", "Problem", "read"]
