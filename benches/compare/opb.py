"""Reads what `gridproof export --to opb` writes."""

from boards import Program, Row


def terms(words: list[str]) -> tuple[list[int], list[int]]:
    return [int(name[1:]) - 1 for name in words[1::2]], [int(weight) for weight in words[::2]]


def read_export(text: str) -> Program:
    """The program, with the model's own sense and value."""
    variables, maximize = int(text.split(maxsplit=3)[2]), "* value = 0 - objective" in text
    values = [0] * variables
    program = Program(maximize, variables, values=values)
    for words in (line.split() for line in text.splitlines() if not line.startswith("*")):
        if words[0] == "min:":
            for variable, cost in zip(*terms(words[1:-1]), strict=True):
                values[variable] = -cost if maximize else cost
        else:
            program.linear.append(Row(*terms(words[:-3]), int(words[-2]), words[-3] == "="))
    return program
