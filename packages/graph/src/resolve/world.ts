import type { Outline } from "../facts/model";
import { languageOf } from "../languages";
import type { Language } from "../languages/language";
import { Catalogue } from "./catalogue";
import { Library } from "./library";
import { type Slot, Tracker } from "./tracker";

/** The files that resolution can see, and all that it has worked out about them so far. */
export class World {
  readonly tracker = new Tracker();
  readonly catalogue = new Catalogue(this.tracker);
  readonly #libraries = new Map<Language, Library>();
  readonly #slots = new Map<object, Map<string | number, Slot>>();

  libraryOf(file: Outline): Library {
    const language = languageOf(file);
    const library = this.#libraries.get(language) ?? new Library(file.language, language.library);
    this.#libraries.set(language, library);
    return library;
  }

  /** Frees all that has been worked out. No result changes, since none depends on what is remembered. */
  forget(): void {
    this.#slots.clear();
    for (const { terms } of this.catalogue.outlines.values()) for (const term of terms) term.memo = undefined;
  }

  /** Computes the answer to a question about `subject` once. */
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
