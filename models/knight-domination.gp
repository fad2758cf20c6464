puzzle "Knight domination"

tile square "."
tile wall "X#"

shape range = (0,0) (-2,-1) (-2,1) (-1,-2) (-1,2) (1,-2) (1,2) (2,-1) (2,1)

piece knight on square reaches range

rule "every square is held or attacked"
  for c in square: count(knight reaching c) >= 1

minimize count(knight)
