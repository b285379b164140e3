"""What a GM is shown beside a box for edits, or for a pasted position."""

EDITS = """\
Units
  add England F NTH
  remove NTH
  move STP/SC to BOT
Centres
  center BEL France
  center BEL none
Dislodged units, until the retreats
  dislodge BUR
  add dislodged France A BUR
  remove dislodged BUR
  move dislodged BUR to GAS
  retreats BUR to GAS, PIC
  retreats BUR none
"""
