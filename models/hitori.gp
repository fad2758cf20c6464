puzzle "Hitori"
judge header rows cols
layout packed

tile field numbers

piece shade on field drawn shaded

expect "every cell has a number from 0 up" for c in field: value(c) >= 0

rule "no number shows twice in a line"
  for c in field, d in c + rays((0,1) (1,0)) through field if value(c) == value(d): shade at c or shade at d
rule "shaded cells do not touch"
  for c in field: shade at c implies count(shade in c + (0,1) (1,0)) == 0
rule "the rest hangs together"
  connected(c in field if not shade at c)

satisfy
