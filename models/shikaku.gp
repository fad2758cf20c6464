puzzle "Shikaku"
judge header rows cols
layout packed, fields open

tile open "-.0"
tile clue numbers

let clues = clue without open

piece room on cells fills r for c in clues, r in rectangles(c, value(c)) if size(r & clues) == 1 drawn outline

expect "a clue is at least 1"                     for c in clues: value(c) >= 1
expect "the clues add up to the number of cells"  sum(value(c) for c in clues) == rows * cols

rule "the rooms tile the board"  for c in cells: count(room at c) == 1

satisfy
