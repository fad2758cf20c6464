puzzle "Nonogram"
judge header rows cols, lists top per col, lists left per row

piece ink on cells drawn shaded

rule "columns show their runs"  for k in cols(cells): runs(ink in k) == top(k)
rule "rows show their runs"     for r in rows(cells): runs(ink in r) == left(r)

satisfy
