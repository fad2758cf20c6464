puzzle "Artillery Positions"
judge header rows cols

tile plain "P"
tile hill "H"

# Two guns hit each other exactly when three cells in a line hold both. Hills stop no shot.
shape across = (0,0) (0,1) (0,2)
shape down = (0,0) (1,0) (2,0)

piece gun on plain

rule "no gun hits another along a row"
  for c in plain: count(gun in c + across) <= 1
rule "no gun hits another along a column"
  for c in plain: count(gun in c + down) <= 1

maximize count(gun)
