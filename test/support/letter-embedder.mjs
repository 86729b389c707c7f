/** Counts letters. The stored indexes hold its vectors, so neither its id nor its sums may change. */
export function letterEmbedder() {
  const documents = [];
  const vectorOf = (text) => {
    const counts = Float32Array.from("abcdefghijklmnopqrstuvwxyz", (letter) => text.split(letter).length - 1);
    const length = Math.hypot(...counts) || 1;
    return counts.map((count) => count / length);
  };
  return {
    id: "letter-counts",
    local: true,
    limits: { inputsPerBatch: 100, tokensPerBatch: 100_000, tokensPerInput: 8000, concurrency: 1 },
    /** Every text that the index asked to have embedded. */
    documents,
    async embed(texts, { kind }) {
      if (kind === "document") documents.push(...texts);
      return texts.map(vectorOf);
    },
  };
}
