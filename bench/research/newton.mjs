// Fits weights under which the chunks that answer a question are likely in a softmax over all its candidates.
//
// An example is one question: `features` has a row for each candidate, and `labels` says how many facts each one holds.
// The loss is the cross-entropy, which is convex, so a few steps of Newton's method reach its minimum.

const steps = 7;
/** No weight moves by more than this in one step, since the first steps would overshoot. */
const longestStep = 1;

/** A question counts in proportion to the facts among its candidates, and for 1 with this many. */
const usualFacts = 7;
/** A rare feature is penalised as if it varied this much. */
const leastVariance = 0.04;

function varianceOf(values) {
  const mean = values.reduce((a, b) => a + b) / values.length;
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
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

function addExample(gradient, hessian, weights, { features, labels }) {
  const facts = labels.reduce((a, b) => a + b, 0);
  if (facts === 0) return;
  const importance = facts / usualFacts;
  const size = weights.length;
  const scores = features.map((row) => row.reduce((sum, value, k) => sum + value * weights[k], 0));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b);
  const mean = new Float64Array(size);
  for (const [at, row] of features.entries()) {
    const probability = odds[at] / total;
    for (let k = 0; k < size; k++) {
      const weighted = importance * probability * row[k];
      if (row[k] === 0) continue;
      mean[k] += weighted;
      gradient[k] += weighted - (labels[at] * row[k]) / usualFacts;
      for (let l = 0; l <= k; l++) hessian[k][l] += weighted * row[l];
    }
  }
  for (let k = 0; k < size; k++) for (let l = 0; l <= k; l++) hessian[k][l] -= (mean[k] * mean[l]) / importance;
}

/** One weight for each column of the features. `ridge` is the L2 penalty for each example, on features of unit spread. */
export function fitByNewton(examples, ridge) {
  let weights = examples[0].features[0].map(() => 0);
  const rows = examples.flatMap(({ features }) => features);
  const penalties = weights.map(
    (_, k) => ridge * examples.length * Math.max(leastVariance, varianceOf(rows.map((row) => row[k]))),
  );
  for (let step = 0; step < steps; step++) {
    const gradient = weights.map((weight, k) => penalties[k] * weight);
    const lower = weights.map(() => new Float64Array(weights.length));
    for (const example of examples) addExample(gradient, lower, weights, example);
    const hessian = lower.map((row, k) =>
      [...row].map((value, l) => (l > k ? lower[l][k] : value + (l === k ? penalties[k] : 0))),
    );
    const move = solve(hessian, gradient);
    const scale = Math.min(1, longestStep / Math.max(...move.map(Math.abs)));
    weights = weights.map((weight, k) => weight - scale * move[k]);
  }
  return weights;
}
