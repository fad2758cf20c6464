puzzle "Tents"
judge header rows cols, line top per col, line left per row, grid

tile grass "-."
tile tree "x"

piece tent on grass drawn "▲"
# A rope pairs a tree with its tent. Solutions that differ only in their ropes are one.
piece rope on tree reaches (0,1) turned 0 90 180 270 helper

expect "a column has room for its tents"  for k in cols(cells) if has top(k): top(k) >= 0 and 2 * top(k) <= rows + 1
expect "a row has room for its tents"     for r in rows(cells) if has left(r): left(r) >= 0 and 2 * left(r) <= cols + 1

rule "a tree has one rope"       for c in tree: count(rope at c) == 1
rule "a tent has one rope"       for c in grass: count(rope reaching c) == count(tent at c)
rule "no rope is loose"          count(rope reaching grass) == count(rope)
rule "tents do not touch"        for c in cells: count(tent in c + (0,0) (0,1) (1,0) (1,1)) <= 1
rule "columns have their tents"  for k in cols(cells) if has top(k): count(tent in k) == top(k)
rule "rows have their tents"     for r in rows(cells) if has left(r): count(tent in r) == left(r)

satisfy
