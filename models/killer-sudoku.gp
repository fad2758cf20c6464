puzzle "Killer Sudoku"
judge header rows cols, grid, grid cage
layout ruled

# A cage's total stands in any one of its cells.
tile plain "-.0"
tile total numbers

piece digit 1..rows on cells

# The boxes are as near to squares as the side allows, and no higher than wide.
let tiles_with(k) = k * k <= rows and rows % k == 0
let high = sum(k for k in 1..rows if tiles_with(k) and not any(tiles_with(j) for j in k + 1..rows))

expect "a Sudoku is a square"            rows == cols
expect "a cage is no larger than a row"  for g in regions(cage): size(g) <= rows
expect "a cage's digits can reach its total"
  for c in total: value(c) >= 0 and value(c) <= rows * size(region(cage, c))

rule "every cell has a digit"  for c in cells: digit at c
rule "rows do not repeat"      for r in rows(cells): distinct(digit in r)
rule "columns do not repeat"   for k in cols(cells): distinct(digit in k)
rule "boxes do not repeat"     for b in blocks(high, rows / high): distinct(digit in b)
rule "cages do not repeat"     for g in regions(cage): distinct(digit in g)
rule "a cage makes its total"  for c in total if value(c) != 0: sum(digit(d) for d in region(cage, c)) == value(c)

satisfy
