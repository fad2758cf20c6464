puzzle "Minesweeper"
judge header rows cols mines

param mines = 10

tile covered "-"
tile clue "012345678"
tile hole "#"

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece mine on covered

board scatters clue, reveals clue

rule "a clue counts the mines around it"
  for c in clue: count(mine in c + around) == value(c)
rule "every mine is laid"
  count(mine) == mines

satisfy
