puzzle "Skyscrapers"
judge header rows cols tallest,
  line top per col, line bottom per col, line left per row, line right per row, grid

# Where this is less than the board's side, the other cells are parks.
param tallest = 5

tile open "-"
tile given numbers

piece house 1..tallest on cells

# The houses that are taller than all those between them and the viewer.
let seen(street, towards) = sum(1 for c in street
  if house at c and all(house(d) < house(c) for d in c + rays(towards) through cells))

rule "givens stay"              for c in given: house(c) == value(c)
rule "each height in a row"     for r in rows(cells), v in 1..tallest: count(house[v] in r) == 1
rule "each height in a column"  for k in cols(cells), v in 1..tallest: count(house[v] in k) == 1
rule "from the top"             for k in cols(cells) if has top(k): seen(k, (-1,0)) == top(k)
rule "from the bottom"          for k in cols(cells) if has bottom(k): seen(k, (1,0)) == bottom(k)
rule "from the left"            for r in rows(cells) if has left(r): seen(r, (0,-1)) == left(r)
rule "from the right"           for r in rows(cells) if has right(r): seen(r, (0,1)) == right(r)

satisfy
