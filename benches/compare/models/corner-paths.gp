puzzle "Paths from one corner of the grid to the opposite one (OEIS A007764)"

piece link on cells fills (0,0) (0,1) turned 0 90 drawn line

let ends = cell(1, 1) | cell(rows, cols)

rule "it ends in the corners"  for c in ends: count(link at c) == 1
rule "and nowhere else"        for c in cells without ends: count(link at c) == 0 or count(link at c) == 2
rule "it is one path"          connected(link)

satisfy
