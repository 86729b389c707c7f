/** Resolves files in batches. A batch's result depends only on its files and the outlines, so any thread may take it. */
import type { Outline } from "../facts/model";
import { unpackBody } from "../facts/unpack";
import type { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { resolveInSteps } from "../resolve/resolve-file";
import type { KeyGroup } from "../resolve/tracker";
import { World } from "../resolve/world";
import { packForStore, type StoredFile } from "../store/stored-file";
import { type SharedOutlines, SharedSource } from "./shared-outlines";

/** A file to resolve, with the packed body of its facts. */
export interface Task {
  path: string;
  body: Uint8Array;
}

export interface ResolvedTask {
  file: StoredFile;
  /** The hashed keys that its resolution looked up, and the groups that some of them stand for. */
  keys: Int32Array;
  groups: readonly KeyGroup[];
}

/** Is awaited often, so that the thread can attend to other things. It may throw to stop the work. */
export type Pause = () => Promise<void>;

export type ResolveBatch = (tasks: readonly Task[]) => Promise<ResolvedTask[]>;

/** Resolves one file. It gives nothing if a lookup needed an outline that could not be loaded at once. */
export async function resolveTask(
  world: World,
  outline: Outline,
  body: Uint8Array,
  pause?: Pause,
): Promise<ResolvedTask | undefined> {
  const steps = resolveInSteps(world, outline, unpackBody(outline, body));
  for (let step = steps.next(); ; step = steps.next()) {
    if (pause) await pause();
    if (!step.done) continue;
    return world.tracker.isProvisional ? undefined : { file: packForStore(step.value), ...world.tracker.collect() };
  }
}

/** With this many declarations and terms unpacked, a thread starts afresh. They take about 100 MB. */
const maxUnpacked = 400_000;
/** Files come in order of path, so what was worked out for those far back is seldom needed again. */
const batchesToForget = 16;

/** Makes the function that resolves a batch. What it keeps between batches only saves time. */
export function batchResolver(languages: Registry<Language>, outlines: SharedOutlines, pause?: Pause): ResolveBatch {
  const start = () => {
    const world = new World(languages);
    const source = new SharedSource(outlines, world.catalogue);
    world.catalogue.source = source;
    return { world, source, batches: 0, limit: maxUnpacked };
  };
  let state = start();
  return async (tasks) => {
    if (state.source.size > state.limit) state = start();
    const { world, source } = state;
    const resolved: ResolvedTask[] = [];
    for (const { path, body } of tasks) {
      resolved.push((await resolveTask(world, source.outlineOf(path), body, pause)) as ResolvedTask);
    }
    // Where one batch needs much of the repository, the next will too, and starting afresh would free nothing.
    if (++state.batches === 1) state.limit = Math.max(maxUnpacked, 2 * source.size);
    if (state.batches % batchesToForget === 0) world.forget();
    return resolved;
  };
}
