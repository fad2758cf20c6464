puzzle "Nonogram"
judge header rows cols, lists top per col, lists left per row
layout keyed "height" rows "width" cols "rows" left "columns" top

piece ink on cells drawn shaded

expect "a column's runs fit it"  for k in cols(cells): sum(n + 1 for n in top(k)) <= rows + 1
expect "a row's runs fit it"     for r in rows(cells): sum(n + 1 for n in left(r)) <= cols + 1
expect "rows and columns have the same ink"
  sum(n for k in 1..cols, n in top(k)) == sum(n for r in 1..rows, n in left(r))

rule "columns show their runs"  for k in cols(cells): runs(ink in k) == top(k)
rule "rows show their runs"     for r in rows(cells): runs(ink in r) == left(r)

satisfy
