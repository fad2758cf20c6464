puzzle "Grid domination"

tile square "."
tile wall "X#"

shape range = (0,0) (-1,0) (0,1) (1,0) (0,-1)

piece guard on square reaches range

rule "every square is held or beside a guard"
  for c in square: count(guard reaching c) >= 1

minimize count(guard)
