/**
 * Turns a value that is lent to a callback into a source of rows. The loan lasts until the rows run out or their
 * consumer stops.
 */
export async function* streamWhileLent<Lent, Row>(
  lend: (use: (lent: Lent) => Promise<void>) => Promise<void>,
  produce: (lent: Lent) => AsyncIterable<Row>,
): AsyncGenerator<Row> {
  let giveBack = () => {};
  let loan = Promise.resolve();
  const lent = await new Promise<Lent>((resolve, reject) => {
    loan = lend((value) => {
      resolve(value);
      return new Promise((done) => {
        giveBack = done;
      });
    });
    loan.catch(reject);
  });
  try {
    yield* produce(lent);
  } finally {
    giveBack();
    await loan;
  }
}
