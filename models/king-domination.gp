puzzle "King domination"

tile square "."
tile wall "X#"

shape range = (-1,-1) (-1,0) (-1,1) (0,-1) (0,0) (0,1) (1,-1) (1,0) (1,1)

piece king on square reaches range

rule "every square is held or attacked"
  for c in square: count(king reaching c) >= 1

minimize count(king)
