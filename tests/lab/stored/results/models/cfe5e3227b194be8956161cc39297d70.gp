puzzle "Masyu"
judge header rows cols

tile open "-"
tile white "w1"
tile black "b2"

shape sides = (-1,0) (0,1) (1,0) (0,-1)

# The loop is a chain of these.
piece across on cells fills (0,0) (0,1) drawn line
piece down on cells fills (0,0) (1,0) drawn line

let straight(c) = count(across at c) == 2 or count(down at c) == 2
let joined(c, d) = count(pieces within c | d) == 1

rule "the line has no ends or forks"
  for c in cells: count(pieces at c) == 0 or count(pieces at c) == 2
rule "it is one loop"
  connected(across, down)
rule "straight through white, and a turn next to it"
  for c in white: straight(c) and any(joined(c, d) and not straight(d) for d in c + sides)
rule "a turn on black"
  for c in black: count(across at c) == 1 and count(down at c) == 1
rule "straight on after black"
  for c in black, d in c + sides: joined(c, d) implies straight(d)

satisfy
