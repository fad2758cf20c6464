puzzle "Kakuro"
judge header rows cols

tile open "0"
tile block "-"
# `17,8` has the sums of the run below it and of the run to its right. Either may be missing.
tile clue like "{down?},{across?}"

piece digit 1..9 on open

let total(c, step) = sum(digit(d) for d in c + rays(step) through open)

rule "every cell has a digit"  for c in open: digit at c
rule "a run does not repeat"   for s in segments(open): distinct(digit in s)
rule "sums across"             for c in clue if has across(c): total(c, (0,1)) == across(c)
rule "sums down"               for c in clue if has down(c): total(c, (1,0)) == down(c)

satisfy
