// Fits weights under which the chunks that answer a question are likely in a softmax over all its candidates.
//
// An example is one question. `rows` has the features of each candidate, and `offsets` the part of each score that is
// not fitted. `targets` has one list for each gold item: the candidates that cover it, each as `{ at, share }`. The loss
// is the sum, over the gold items, of -log(the probability of those candidates), and Newton's method minimises it.

const mostSteps = 10;
/** No weight moves by more than this in one step, since the first steps would overshoot. */
const longestStep = 1;
const smallestStep = 0.05;
/** A candidate that is less likely than this adds too little to the curvature to be worth its cost. */
const negligible = 1e-4;
/** A rare feature is penalised as if it varied this much. */
const leastVariance = 0.02;

function varianceOf(examples, k) {
  let [count, sum, squares] = [0, 0, 0];
  for (const { rows } of examples) {
    for (const row of rows) {
      count++;
      sum += row[k];
      squares += row[k] ** 2;
    }
  }
  return squares / count - (sum / count) ** 2;
}

/** Solves `matrix × x = vector` by elimination. The matrix is positive definite, so no pivot is zero. */
function solve(matrix, vector) {
  const rows = matrix.map((row, at) => [...row, vector[at]]);
  for (const [at, pivot] of rows.entries()) {
    for (const row of rows.filter((each) => each !== pivot)) {
      const factor = row[at] / pivot[at];
      for (let k = at; k < row.length; k++) row[k] -= factor * pivot[k];
    }
  }
  return rows.map((row, at) => row.at(-1) / row[at]);
}

function probabilitiesOf({ rows, offsets }, weights) {
  const scores = rows.map((row, at) => {
    let score = offsets?.[at] ?? 0;
    for (let k = 0; k < row.length; k++) score += row[k] * weights[k];
    return score;
  });
  const best = scores.reduce((a, b) => Math.max(a, b));
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

function addExample(gradient, hessian, weights, example) {
  const { rows, targets, importance } = example;
  if (targets.length === 0) return;
  const probabilities = probabilitiesOf(example, weights);
  const size = weights.length;
  for (const covering of targets) {
    const own = covering.reduce((sum, { at, share }) => sum + share * probabilities[at], 0);
    for (const { at, share } of covering) {
      for (let k = 0; k < size; k++) gradient[k] -= (importance * share * probabilities[at] * rows[at][k]) / own;
    }
  }
  const mass = importance * targets.length;
  const mean = new Float64Array(size);
  for (const [at, row] of rows.entries()) for (let k = 0; k < size; k++) mean[k] += probabilities[at] * row[k];
  for (let k = 0; k < size; k++) gradient[k] += mass * mean[k];
  const centred = new Float64Array(size);
  for (const [at, row] of rows.entries()) {
    if (probabilities[at] < negligible) continue;
    for (let k = 0; k < size; k++) {
      centred[k] = row[k] - mean[k];
      const [line, weighted] = [hessian[k], mass * probabilities[at] * centred[k]];
      for (let l = 0; l <= k; l++) line[l] += weighted * centred[l];
    }
  }
}

/**
 * One weight for each column of the rows. `ridge` is the L2 penalty for each example, on features of unit spread.
 * A weight keeps the sign that `signs` gives it, or is zero. `start` only saves steps.
 */
export function fitByNewton(examples, { ridge, start, signs }) {
  const weights = Float64Array.from(start);
  const penalties = weights.map((_, k) => ridge * examples.length * Math.max(leastVariance, varianceOf(examples, k)));
  for (let step = 0; step < mostSteps; step++) {
    const gradient = weights.map((weight, k) => penalties[k] * weight);
    const lower = [...weights].map(() => new Float64Array(weights.length));
    for (const example of examples) addExample(gradient, lower, weights, example);
    const hessian = lower.map((row, k) =>
      [...row].map((value, l) => (l > k ? lower[l][k] : value + (l === k ? penalties[k] : 0))),
    );
    // A weight that is at zero, and would cross it, is left out of this step.
    const free = [...weights.keys()].filter((k) => weights[k] !== 0 || signs[k] * gradient[k] <= 0);
    const move = solve(
      free.map((k) => free.map((l) => hessian[k][l])),
      free.map((k) => gradient[k]),
    );
    const longest = Math.max(...move.map(Math.abs));
    for (const [at, k] of free.entries()) {
      weights[k] -= Math.min(1, longestStep / longest) * move[at];
      if (signs[k] * weights[k] < 0) weights[k] = 0;
    }
    if (longest < smallestStep) break;
  }
  return [...weights];
}
