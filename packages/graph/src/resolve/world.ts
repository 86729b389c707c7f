import { memoize } from "@x/common";
import type { Outline } from "../facts/model";
import type { Registry } from "../profile/profile";
import { Catalogue } from "./catalogue";
import type { Language } from "./language";
import { Library } from "./library";
import { type Slot, Tracker } from "./tracker";

/** The files that resolution can see, and all that it has worked out about them so far. */
export class World {
  readonly tracker = new Tracker();
  readonly catalogue = new Catalogue(this.tracker);
  readonly #slots = new Map<object, Map<string | number, Slot>>();
  /** Languages that have the same description share one library, so a type in it is the same type to all of them. */
  readonly #library = memoize((description: string, user: Outline) => new Library(description, user));

  constructor(private readonly languages: Registry<Language>) {}

  /** The language of a file that has code. */
  languageOf(file: Outline): Language {
    const language = this.languages.named(file.language) ?? (file.language && this.languages.standIn?.(file.language));
    if (!language) throw new Error(`${file.path} holds no code, so nothing in it can be resolved.`);
    return language;
  }

  libraryOf(file: Outline): Library {
    return this.#library(this.languageOf(file).library, file);
  }

  /** Frees all that has been worked out. No result changes, since none depends on what is remembered. */
  forget(): void {
    this.#slots.clear();
    for (const { terms } of this.catalogue.outlines.values()) for (const term of terms) term.memo = undefined;
  }

  /**
   * Computes the answer to a question about `subject` once. Use this rather than `memoize` for anything that reads the
   * catalogue, since it replays the lookups for each file that uses the answer. A question that needs itself gets `onCycle`.
   */
  cached<Result>(subject: object, question: string | number, compute: () => Result, onCycle: Result): Result {
    let slots = this.#slots.get(subject);
    if (!slots) {
      slots = new Map();
      this.#slots.set(subject, slots);
    }
    let slot = slots.get(question);
    if (!slot) {
      slot = { memo: undefined };
      slots.set(question, slot);
    }
    return this.tracker.remember(slot, compute, onCycle);
  }
}
