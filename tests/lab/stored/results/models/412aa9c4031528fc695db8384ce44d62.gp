puzzle "Minesweeper"
judge header rows cols mines

param mines = 10 "`--set mines=-1` means no total"

tile covered "-."
tile clue "012345678"
tile hole "#"

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece mine on covered

board scatters clue, reveals clue

rule "a clue counts the mines around it"
  for c in clue: count(mine in c + around) == value(c)
# Without a total the sum is empty. With one it is a single equation, where `implies` would give two rows.
rule "every mine is laid"
  sum(count(p) - mines for p in pieces if mines >= 0) == 0

satisfy
