puzzle "Non-attacking kings"

tile square "."
tile hole "X#"

# Two kings attack each other exactly when one 2x2 block holds both.
shape block = (0,0) (0,1) (1,0) (1,1)

piece king on square

rule "no king attacks another"
  for c in square | hole: count(king in c + block) <= 1

maximize count(king)
