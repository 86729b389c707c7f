import { toJson } from "./terminal/neutralise";

const BATCH_CHARACTERS = 2 ** 16;

/** Writes to stdout and waits until it is taken. Fails with `EPIPE` when the reader has gone. */
export const print = (text: string): Promise<void> =>
  new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));

/** Prints JSON Lines, no faster than they are read. */
export async function printRows(rows: AsyncIterable<object>, signal: AbortSignal): Promise<void> {
  let batch = "";
  for await (const row of rows) {
    batch += `${toJson(row)}\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    await print(batch);
    // Writing to a file never waits, so signals get their turn here.
    await new Promise(setImmediate);
    signal.throwIfAborted();
    batch = "";
  }
  await print(batch);
}
