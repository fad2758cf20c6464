puzzle "Independent queen domination"

tile square "."
tile wall "X#"

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece queen on square reaches rays(around) through square

rule "every square is held or attacked"
  for c in square: count(queen reaching c) >= 1
rule "no two queens share a row or column"
  for s in segments(square): count(queen in s) <= 1
rule "no two queens share a diagonal"
  for d in diagonals(square): count(queen in d) <= 1

minimize count(queen)
