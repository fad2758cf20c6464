puzzle "Kakuro"
judge header rows cols
layout ruled, fields open

tile open "0._"
tile block "-x*"
# `17,8` and `17\8` have the sums of the run below and of the run to the right. Either may be missing.
tile clue like "{down?},{across?}" "{down?}\\{across?}" "{down}\\-" "-\\{across}"

piece digit 1..9 on open

let total(c, step) = sum(digit(d) for d in c + rays(step) through open)
let fits(number, c, step) = number == 0 and not c + step in open or number >= 1 and number <= 45 and c + step in open

expect "the first row and column are for clues"  for c in open: row(c) > 1 and col(c) > 1
expect "a sum down, up to 45, has a run below"   for c in clue if has down(c): fits(down(c), c, (1,0))
expect "a sum across, up to 45, has a run to its right"
  for c in clue if has across(c): fits(across(c), c, (0,1))

rule "every cell has a digit"  for c in open: digit at c
rule "a run does not repeat"   for s in segments(open): distinct(digit in s)
rule "sums across"             for c in clue if has across(c): total(c, (0,1)) == across(c)
rule "sums down"               for c in clue if has down(c): total(c, (1,0)) == down(c)

satisfy
