// A model's factors as the page shows them. The first two are the axes of the plane and of the grid.

const CLASS_NAMES = { negation: ["affirmed", "negated"], uncertainty: ["certain", "uncertain"] };
const TONES = ["first", "second"];

export function describeFactors(factors) {
  const rank = ({ name }) => (name === "negation" ? 0 : name === "uncertainty" ? 1 : 2);
  return [...factors]
    .sort((a, b) => rank(a) - rank(b))
    .map((factor, index) => ({
      ...factor,
      binary: factor.classes.length === 2,
      tone: TONES[index] ?? "other",
      names: factor.classes.map((label) => className(factor, label)),
    }));
}

function className({ name, field }, label) {
  if (typeof label === "string") return label;
  if (typeof label === "number") return `${field} ${label}`;
  return CLASS_NAMES[name]?.[Number(label)] ?? (label ? field : `not ${field}`);
}

export const classIndex = (factor, record) => factor.classes.indexOf(record[factor.field]);

// Of the second class for a binary factor, and else of the likeliest.
export const probability = (factor, record) =>
  factor.binary ? record[factor.name] : Math.max(...Object.values(record[factor.name]));

// The colour of a place in the grid. Only a binary factor has a class that marks it as present.
export function toneAt([across, down], column, row) {
  const [first, second] = [across.binary && column > 0, down?.binary && row > 0];
  return first && second ? "both" : first ? "first" : second ? "second" : "plain";
}

export const toneOf = (factors, record) => toneAt(factors, ...factors.map((factor) => classIndex(factor, record)));

export const cueTone = (factors, cue) => factors.find(({ name }) => name === cue.factor).tone;

export const stateName = (factors, record) => factors.map((one) => one.names[classIndex(one, record)]).join(", ");
