puzzle "Skyscrapers"
judge header rows cols tallest,
  line top per col, line bottom per col, line left per row, line right per row, grid

# Where this is less than the board's side, the other cells are parks.
param tallest = rows

tile open "-."
tile given numbers

piece house 1..tallest on cells

# The houses that are taller than all those between them and the viewer.
let seen(street, towards) = sum(1 for c in street
  if house at c and all(house(d) < house(c) for d in c + rays(towards) through cells))

# Many collections write 0 for no clue. In a cell it is a park, if the board has those.
let is_height(number) = number >= 0 and number <= tallest

expect "the board is a square"                    rows == cols
expect "the tallest house is from 1 to the side"  tallest >= 1 and tallest <= rows
expect "a given is a height"                      for c in given: is_height(value(c))
expect "a clue counts no more than the heights"
  for k in 1..rows: (has top(k) implies is_height(top(k))) and (has bottom(k) implies is_height(bottom(k)))
    and (has left(k) implies is_height(left(k))) and (has right(k) implies is_height(right(k)))

rule "givens stay"              for c in given if value(c) != 0 or tallest < rows: house(c) == value(c)
rule "each height in a row"     for r in rows(cells), v in 1..tallest: count(house[v] in r) == 1
rule "each height in a column"  for k in cols(cells), v in 1..tallest: count(house[v] in k) == 1
rule "from the top"             for k in cols(cells) if has top(k) and top(k) != 0: seen(k, (-1,0)) == top(k)
rule "from the bottom"          for k in cols(cells) if has bottom(k) and bottom(k) != 0: seen(k, (1,0)) == bottom(k)
rule "from the left"            for r in rows(cells) if has left(r) and left(r) != 0: seen(r, (0,-1)) == left(r)
rule "from the right"           for r in rows(cells) if has right(r) and right(r) != 0: seen(r, (0,1)) == right(r)

satisfy
