"use strict";
// Finds rows by what a person types. A row is a list of facts, such as "seed 1" or "ilp timeout".

const words = (text) =>
  String(text).toLowerCase().replace(/[µμ]/g, "u").replace(/(\d) ?[x×] ?(?=\d)/g, "$1x").split(/[\s,=]+|:(?=\s|\d|$)/)
    .filter(Boolean).map((word) => (/^-?\d*\.\d+$/.test(word) ? String(Number(word)) : word));
const phrase = (text) => words(text).join(" ");

// `fields` are the names that take a number. `terms` mean something even where no row has them, so that
// "feasible" does not find "infeasible".
function finder(rows, factsOf, fields, terms) {
  const facts = new Map(rows.map((row) => [row, new Set(factsOf(row).map(phrase))]));
  const known = new Set(terms.map(phrase));
  for (const own of facts.values()) for (const fact of own) known.add(fact);
  const takesNumber = new Set(fields.map(phrase));
  const isNumber = (word) => /^-?[\d.]+$/.test(word);

  // The longest known phrase at the start, else the first word as a part of any fact.
  function takeTest(query) {
    for (let length = query.length; length > 0; length--) {
      const fact = query.slice(0, length).join(" ");
      const isField = length === 2 && takesNumber.has(query[0]) && isNumber(query[1]);
      if (known.has(fact) || isField || /^\d+x\d+$/.test(fact)) {
        query.splice(0, length);
        return (own) => own.has(fact);
      }
    }
    const word = query.shift();
    return (own) => [...own].some((fact) => (isNumber(word) ? fact.split(" ").includes(word) : fact.includes(word)));
  }

  return (text) => {
    const [query, tests] = [words(text), []];
    while (query.length) tests.push(takeTest(query));
    return rows.filter((row) => tests.every((test) => test(facts.get(row))));
  };
}

