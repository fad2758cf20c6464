puzzle "Hashi"
judge header rows cols
layout packed, fields water

# Many collections write 0 for water.
tile water "-.0"
tile island numbers

# A bridge is a chain of these, single or double.
piece across 1..2 on cells fills (0,0) (0,1) drawn line
piece down 1..2 on cells fills (0,0) (1,0) drawn line

expect "an island needs at least one bridge"  for c in island: value(c) >= 0
expect "an island's number is one digit"      for c in island: value(c) <= 9

rule "a bridge goes straight on"
  for c in water, v in 1..2: count(across[v] at c) != 1 and count(down[v] at c) != 1
rule "bridges do not cross"       for c in water: across at c implies not down at c
rule "an island has its bridges"  for c in island if value(c) != 0: across(c) + down(c) == value(c)
rule "all islands are joined"     connected(across, down)

satisfy
