puzzle "Slitherlink"
judge header rows cols
layout packed, fields open

tile open "-."
tile clue numbers

shape sides = (-1,0) (0,1) (1,0) (0,-1)

# The loop is the outline of these cells.
piece inside on cells drawn outline

expect "a clue is one digit" for c in clue: value(c) >= 0 and value(c) <= 9

rule "a clue inside the loop"   for c in clue if inside at c: count(inside in c + sides) == 4 - value(c)
rule "a clue outside the loop"  for c in clue if not inside at c: count(inside in c + sides) == value(c)
rule "there is a loop"          count(inside) >= 1
rule "it has one inside"        connected(c in cells if inside at c)
rule "it has one outside"       connected(c in cells if not inside at c, outside)

# This follows from the last two, and lets the engines see it at once.
let slant(c) = count(inside in c + (0,0) (1,1)) - count(inside in c + (0,1) (1,0))
rule "the loop does not touch itself"
  for c in cells: slant(c) < 2 and slant(c) > -2

satisfy
