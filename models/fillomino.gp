puzzle "Fillomino"
judge header rows cols
layout packed, fields open

tile open "-.0"
tile given numbers

shape sides = (-1,0) (0,1) (1,0) (0,-1)

# No number is placed, since a block without a given may be far larger than every given.
piece join on cells fills (0,0) (0,1) turned 0 90 drawn merged

let is_joined(c, d) = count(join within c | d) == 1
let parts = groups(c in cells, joined d in c + sides if is_joined(c, d))
let area(c) = size(group(parts, c))

expect "a given is from 1 to the number of cells" for c in given: value(c) >= 0 and value(c) <= rows * cols

rule "a given is its block's size"  for c in given without open: area(c) == value(c)
rule "equal blocks do not touch"    for c in cells, d in c + (0,1) (1,0): is_joined(c, d) iff area(c) == area(d)

satisfy
