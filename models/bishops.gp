puzzle "Non-attacking bishops"

tile square "."
tile wall "X#"

piece bishop on square

rule "no two bishops share a diagonal"
  for d in diagonals(square): count(bishop in d) <= 1

maximize count(bishop)
