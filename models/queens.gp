puzzle "Non-attacking queens"

tile square "."
tile wall "X#"

piece queen on square

rule "no two queens share a row or column"
  for s in segments(square): count(queen in s) <= 1
rule "no two queens share a diagonal"
  for d in diagonals(square): count(queen in d) <= 1

maximize count(queen)
