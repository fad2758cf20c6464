puzzle "Star Battle"
judge header rows cols stars

param stars = 1

tile field labels
tile hole "@#"

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece star on field

rule "each row has its stars"
  for r in rows(field): count(star in r) == stars
rule "each column has its stars"
  for k in cols(field): count(star in k) == stars
rule "each region has its stars"
  for g in regions(field): count(star in g) == stars
rule "no two stars touch"
  for c in field: count(star at c) >= 1 implies count(star in c + around) == 0

satisfy
