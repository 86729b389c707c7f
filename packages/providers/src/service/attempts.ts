import { setTimeout as sleep } from "node:timers/promises";
import { unlessAborted } from "@x/common";
import { asFailure, type CallTarget, failure, mayPass } from "./failures";

const FIRST_DELAY_MS = 1000;
/** A service that asks for a longer wait than this is reported, not waited for. */
const MAX_DELAY_MS = 60_000;
/** Node fires a timer at once if its delay is longer than this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

interface AttemptOptions {
  seconds: number;
  retries?: number;
  signal?: AbortSignal;
}

/**
 * Runs a call with a time limit on each attempt, and repeats it after failures that may pass. It throws the signal's
 * reason when cancelled, and otherwise only `CairnError`s that hold no key.
 */
export async function attempt<Result>(
  target: CallTarget,
  { seconds, retries = 0, signal }: AttemptOptions,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await withTimeout(target, { seconds, signal }, call);
    } catch (error) {
      if (failures >= retries || !mayPass(error)) throw error;
      const delay = error.retryAfterMs ?? Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS);
      if (delay > MAX_DELAY_MS) throw error;
      await sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}

async function withTimeout<Result>(
  target: CallTarget,
  { seconds, signal }: AttemptOptions,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const cancel = () => controller.abort(signal?.reason);
  const expire = () =>
    controller.abort(
      failure(target, {
        code: "timed_out",
        problem: `did not answer within ${seconds} s`,
        advice: 'Raise "timeout", or choose a faster model.',
      }),
    );
  const timer = setTimeout(expire, Math.min(seconds * 1000, MAX_TIMER_MS));
  signal?.addEventListener("abort", cancel);
  try {
    // A host's model may ignore the signal.
    return await unlessAborted(call(controller.signal), controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw asFailure(target, error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}
