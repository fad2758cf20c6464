puzzle "Cycles through every cell of the grid (OEIS A003763)"

piece link on cells fills (0,0) (0,1) turned 0 90 drawn line

rule "it passes every cell"  for c in cells: count(link at c) == 2
rule "it is one cycle"       connected(link)

satisfy
