puzzle "Killer Sudoku"
judge header rows cols, grid, grid cage

# A cage's total stands in any one of its cells.
tile plain "-"
tile total numbers

piece digit 1..rows on cells

# The boxes of a 4, 6, 9 or 16 board are 2, 2, 3 or 4 cells high.
let high = sum(1 for k in 1..rows if k * k <= rows)

rule "every cell has a digit"  for c in cells: digit at c
rule "rows do not repeat"      for r in rows(cells): distinct(digit in r)
rule "columns do not repeat"   for k in cols(cells): distinct(digit in k)
rule "boxes do not repeat"     for b in blocks(high, rows / high): distinct(digit in b)
rule "cages do not repeat"     for g in regions(cage): distinct(digit in g)
rule "a cage makes its total"  for c in total: sum(digit(d) for d in region(cage, c)) == value(c)

satisfy
