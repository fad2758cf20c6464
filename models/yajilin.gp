puzzle "Yajilin"
judge header rows cols
layout fields open

tile open "-."
tile block "x@"
# `2n` counts two shaded cells to its north.
tile north like "{n}n"
tile east like "{n}e"
tile south like "{n}s"
tile west like "{n}w"

piece shade on open drawn shaded
piece link on open fills (0,0) (0,1) turned 0 90 drawn line

let sees(c, step) = count(shade in c + rays(step) through cells) == n(c)

expect "some cell is open" size(open) > 0

rule "a cell is shaded or on the loop"  for c in open: count(link at c) + 2 * count(shade at c) == 2
rule "it is one loop"                   connected(link)
rule "shaded cells do not touch"        for c in open: shade at c implies count(shade in c + (0,1) (1,0)) == 0
rule "arrows to the north"              for c in north: sees(c, (-1,0))
rule "arrows to the east"               for c in east: sees(c, (0,1))
rule "arrows to the south"              for c in south: sees(c, (1,0))
rule "arrows to the west"               for c in west: sees(c, (0,-1))
# Of two open neighbours one is on the loop anyway.
rule "there is a loop"                  if not any(c + s in open for c in open, s in (0,1) (1,0)): count(link) >= 1

satisfy
