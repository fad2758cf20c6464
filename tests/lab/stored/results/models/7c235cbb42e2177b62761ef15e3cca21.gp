puzzle "Hashi"
judge header rows cols

tile water "-"
tile island numbers

# A bridge is a chain of these, single or double.
piece across 1..2 on cells fills (0,0) (0,1) drawn line
piece down 1..2 on cells fills (0,0) (1,0) drawn line

rule "a bridge goes straight on"
  for c in water, v in 1..2: count(across[v] at c) != 1 and count(down[v] at c) != 1
rule "bridges do not cross"       for c in water: across at c implies not down at c
rule "an island has its bridges"  for c in island: across(c) + down(c) == value(c)
rule "all islands are joined"     connected(across, down)

satisfy
