puzzle "Antenna Placement"
judge header rows cols, counted

tile point "*"
tile empty "o"

# A domino that covers anything can be laid from one of its points, upwards or to the right.
piece antenna on point reaches (0,0) (-1,0) turned 0 90

rule "every point is covered"
  for c in point: count(antenna reaching c) >= 1

minimize count(antenna)
