/**
 * Streams rows from a value that is valid only inside a callback, as a snapshot is inside `read`. The callback is kept
 * from returning until the rows run out or their consumer stops.
 */
export async function* streamWithin<Value, Row>(
  withValue: (use: (value: Value) => Promise<void>) => Promise<void>,
  produce: (value: Value) => AsyncIterable<Row>,
): AsyncGenerator<Row> {
  let release = () => {};
  let released = Promise.resolve();
  const held = await new Promise<Value>((resolve, reject) => {
    released = withValue((value) => {
      resolve(value);
      return new Promise((done) => {
        release = done;
      });
    });
    released.catch(reject);
  });
  try {
    yield* produce(held);
  } finally {
    release();
    await released;
  }
}
