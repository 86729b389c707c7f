// Fits weights under which the chunks that answer a question are likely in a softmax over all its candidates.
//
// An example is one question: `features` has a row for each candidate, `offsets` holds the part of each score that is
// not fitted, and `targets` lists for each gold item the candidates that cover it. The loss is the mean, over the gold
// items, of -log(the probability of those candidates), times the example's `importance`.

const steps = 300;
const learningRate = 0.1;
/** The L2 penalty, which keeps the weight of a rare feature from growing without bound. */
const ridge = 0.002;
/** Adam's rates of decay for the gradient's mean and for its square. */
const [beta1, beta2] = [0.9, 0.999];

function addGradient(gradient, weights, { features, offsets, targets, importance }) {
  const scores = features.map((row, at) => row.reduce((sum, value, k) => sum + value * weights[k], offsets[at]));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b);
  // The slope for a candidate's score is its probability among all, less its probability among a gold item's own.
  const slopes = odds.map((each) => each / total);
  for (const covering of targets) {
    const own = covering.reduce((sum, at) => sum + odds[at], 0);
    for (const at of covering) slopes[at] -= odds[at] / own / targets.length;
  }
  features.forEach((row, at) => {
    for (let k = 0; k < row.length; k++) gradient[k] += importance * slopes[at] * row[k];
  });
}

/** One weight for each column of the features. It starts from zero and draws nothing at random. */
export function fitWeights(examples) {
  const zeros = () => examples[0].features[0].map(() => 0);
  const [weights, mean, meanSquare] = [zeros(), zeros(), zeros()];
  const totalImportance = examples.reduce((sum, { importance }) => sum + importance, 0);
  for (let step = 1; step <= steps; step++) {
    const gradient = zeros();
    for (const example of examples) addGradient(gradient, weights, example);
    for (const k of weights.keys()) {
      const slope = gradient[k] / totalImportance + ridge * weights[k];
      mean[k] = beta1 * mean[k] + (1 - beta1) * slope;
      meanSquare[k] = beta2 * meanSquare[k] + (1 - beta2) * slope ** 2;
      const scale = Math.sqrt(meanSquare[k] / (1 - beta2 ** step)) + 1e-8;
      weights[k] -= (learningRate * mean[k]) / (1 - beta1 ** step) / scale;
    }
  }
  return weights;
}
