puzzle "The longest snake that does not touch itself (OEIS A331968)"

tile square "."
tile hole "X#"

piece body on square drawn shaded

let neighbours(c) = count(body in c + (-1,0) (0,1) (1,0) (0,-1))

rule "it does not fork"  for c in square if body at c: neighbours(c) <= 2
rule "it has an end"     any(body at c and neighbours(c) <= 1 for c in square)
rule "it is one piece"   connected(c in square if body at c)

maximize count(body)
