puzzle "The densest still life (OEIS A055397)"

tile square "."

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece life on square drawn shaded

let neighbours(c) = count(life in c + around)

rule "nothing dies"     for c in square if life at c: neighbours(c) >= 2 and neighbours(c) <= 3
rule "nothing is born"  for c in square if not life at c: neighbours(c) != 3
rule "nothing is born above or below the board"
  for c in square if row(c) == 1 or row(c) == rows: count(life in c + (0,-1) (0,0) (0,1)) <= 2
rule "nothing is born beside the board"
  for c in square if col(c) == 1 or col(c) == cols: count(life in c + (-1,0) (0,0) (1,0)) <= 2

maximize count(life)
