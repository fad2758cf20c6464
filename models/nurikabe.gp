puzzle "Nurikabe"
judge header rows cols
layout packed, fields open

tile open "-.0"
tile clue numbers
# A clue that does not tell its size.
tile blank "?"

piece shade on open drawn shaded

let clues = clue without open
let islands = groups(c in cells if not shade at c)

expect "a clue is at least 1"       for c in clues: value(c) >= 1
expect "the islands fit the board"  sum(value(c) for c in clues) + size(blank) <= rows * cols

rule "an island has one clue"  for g in islands: sum(1 for c in g if c in clues | blank) == 1
rule "a clue is its size"      for c in clues: size(group(islands, c)) == value(c)
rule "no pool"                 for w in windows((0,0) (0,1) (1,0) (1,1)): count(shade in w) <= 3
rule "one sea"                 connected(c in cells if shade at c)

satisfy
