puzzle "Numberlink"
judge header rows cols
layout packed, fields open

tile open "-.0"
tile end numbers

piece link on cells fills (0,0) (0,1) turned 0 90 drawn line

let ends = end without open
let paths = groups(link)

expect "each number stands twice" for c in ends: sum(1 for d in ends if value(d) == value(c)) == 2

rule "a path stops at a number"  for c in ends: count(link at c) == 1
rule "and nowhere else"          for c in open: count(link at c) == 0 or count(link at c) == 2
rule "it joins equal numbers"    for c in ends, d in ends if c < d: d in group(paths, c) iff value(c) == value(d)
rule "no loops"                  acyclic(link)

satisfy
