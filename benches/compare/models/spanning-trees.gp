puzzle "Spanning trees of the grid (OEIS A007341)"

piece link on cells fills (0,0) (0,1) turned 0 90 drawn line

rule "every cell is reached"  for c in cells if rows * cols > 1: link at c
rule "it is one piece"        connected(link)
rule "it has no cycle"        acyclic(link)

satisfy
