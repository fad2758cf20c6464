puzzle "Maximal independent sets of the torus grid (OEIS A321250)"
board wraps

piece guard on cells

rule "no two are neighbours"  for c in cells, d in c + (0,1) (1,0): not (guard at c and guard at d)
rule "none can be added"      for c in cells: count(guard in c + (0,0) (0,1) (0,-1) (1,0) (-1,0)) >= 1

satisfy
