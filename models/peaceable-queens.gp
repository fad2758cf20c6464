puzzle "Peaceable queens"

tile square "."
tile wall "X#"

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece white on square reaches rays(around) through square
piece black on square reaches rays(around) through square

rule "no queen attacks one of the other army"
  for c in square: count(white at c) >= 1 implies count(black reaching c) == 0
rule "the armies are equal"
  count(white) == count(black)

maximize count(white)
