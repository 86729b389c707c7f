const dimensions = 512;
/** Files of one folder are usually about one thing, whatever their words. */
const folderWeight = 8;

interface FileText {
  path: string;
  text: string;
}

function bucketOf(word: string): number {
  let hash = 2166136261;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 16777619);
  return (hash >>> 0) % dimensions;
}

function countWords({ path, text }: FileText): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of `${path} ${text}`.match(/\p{Lu}?\p{Ll}{3,}|\p{Lu}{3,}|\p{Lo}{2}/gu) ?? []) {
    const key = word.toLowerCase();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  for (const { index } of path.matchAll(/\//g)) counts.set(path.slice(0, index + 1), folderWeight);
  return counts;
}

/** Hashed TF-IDF over each file's words and folders: what files are grouped by when there are no embeddings. */
export function wordVectors(files: readonly FileText[]): Float32Array[] {
  const counts = files.map(countWords);
  const filesWith = new Map<string, number>();
  for (const word of counts.flatMap((words) => [...words.keys()])) filesWith.set(word, (filesWith.get(word) ?? 0) + 1);
  return counts.map((words) => {
    const vector = new Float32Array(dimensions);
    for (const [word, count] of words) {
      const shared = filesWith.get(word) ?? 1;
      const bucket = bucketOf(word);
      // A word of one file alone brings it nearer to nothing.
      if (shared > 1) vector[bucket] = (vector[bucket] ?? 0) + Math.log1p(count) * Math.log(files.length / shared);
    }
    return vector;
  });
}
