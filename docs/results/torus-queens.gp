puzzle "Independent queen domination on a torus (OEIS A279404)"
board wraps

tile square "."

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece queen on square reaches rays(around) through square

rule "every square is held or attacked"  for c in square: count(queen reaching c) >= 1
rule "one queen to a row or column"      for l in segments(square): count(queen in l) <= 1
rule "one queen to a diagonal"           for l in diagonals(square): count(queen in l) <= 1

minimize count(queen)
