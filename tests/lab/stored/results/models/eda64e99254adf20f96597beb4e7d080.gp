puzzle "Sudoku"
judge header rows cols

# Many collections write 0 for an open cell.
tile open "-."
tile given numbers

piece digit 1..rows on cells

# The boxes of a 4, 6, 9 or 16 board are 2, 2, 3 or 4 cells high.
let high = sum(1 for k in 1..rows if k * k <= rows)

rule "every cell has a digit"  for c in cells: digit at c
rule "givens stay"             for c in given if value(c) != 0: digit(c) == value(c)
rule "rows do not repeat"      for r in rows(cells): distinct(digit in r)
rule "columns do not repeat"   for k in cols(cells): distinct(digit in k)
rule "boxes do not repeat"     for b in blocks(high, rows / high): distinct(digit in b)

satisfy
