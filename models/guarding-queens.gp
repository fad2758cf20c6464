puzzle "Guarding the Chessboard"
judge header rows cols, ends "0", prints "Case {board}: {value}"

tile marked "X"
tile plain "."

shape around = (-1,-1) (-1,0) (-1,1) (0,-1) (0,1) (1,-1) (1,0) (1,1)

piece queen on marked | plain reaches rays(around) through marked | plain

rule "every marked square is held or attacked"
  for c in marked: count(queen reaching c) >= 1

minimize count(queen)
