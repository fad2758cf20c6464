puzzle "Dissections of a square of side n into n-ominoes (OEIS A172477)"

shape sides = (-1,0) (0,1) (1,0) (0,-1)

piece join on cells fills (0,0) (0,1) turned 0 90 drawn merged

let parts = groups(c in cells, joined d in c + sides if count(join within c | d) == 1)

expect "the board is a square" rows == cols

rule "each part has n cells"  for g in parts: size(g) == rows
rule "no cut ends in a part"  for c in cells, d in c + sides if d in group(parts, c): count(join within c | d) == 1

satisfy
