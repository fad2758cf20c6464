puzzle "Minimal dominating sets of the triangular grid (OEIS A347639)"
board hexagonal, outline triangle

shape near = (0,0) (0,1) (0,-1) (1,0) (-1,0) (1,1) (-1,-1)

piece guard on cells

rule "every cell is covered"  for c in cells: count(guard in c + near) >= 1
rule "every guard is needed"  for c in cells if guard at c: any(count(guard in d + near) <= 1 for d in c + near)

satisfy
