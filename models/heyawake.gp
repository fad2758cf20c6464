puzzle "Heyawake"
judge header rows cols, grid, grid room

tile open "-."
tile clue numbers

piece shade on cells drawn shaded

# Whether a step from this cell leaves its room.
let wall(c, step) = room(c) != room(c + step)

expect "a room has the cells for its count" for c in clue: value(c) >= 0 and value(c) <= size(region(room, c))

rule "a room has its count"
  for c in clue: count(shade in region(room, c)) == value(c)
rule "shaded cells do not touch"
  for c in cells: shade at c implies count(shade in c + (0,1) (1,0)) == 0
rule "no white line crosses two walls"
  for s in (0,1) (1,0), c in cells, d in c + rays(s) through cells
    if wall(c, s) and wall(d, -s) and sum(1 for e in between(c, d) if wall(e, s)) == 1:
    count(shade in c | between(c, d) | d) >= 1
rule "white cells hang together"
  connected(c in cells if not shade at c)

satisfy
