import { squash } from "../document/spans";
import { chainOf, wordsOf } from "./mentions";

/** Some lines of code, with the names of the unit that they lie in. */
export interface Passage {
  text: string;
  /** The function, method or type. */
  symbol?: string;
  /** What encloses that unit, such as its class. */
  scope?: string;
}

/**
 * Whether some lines hold a name, such as `save` or `Door.open()`. The name's last part must be a whole word of the
 * lines or of the unit around them, because the middle of a long function does not repeat the function's name.
 */
export function holdsName({ text, symbol, scope }: Passage, name: string): boolean {
  const words = wordsOf(`${scope ?? ""} ${symbol ?? ""} ${text}`);
  const [member = "", owner] = chainOf(name).toReversed();
  // The lines of `Window.open` do not hold `Door.open`. An owner in lower case may be a variable of any type.
  const hasOtherOwner = owner && scope && symbol === member && /^\p{Lu}/u.test(owner) && !words.includes(owner);
  return words.includes(member) && !hasOtherOwner;
}

const comparable = (text: string) => squash(text).replace(/['“”‘’]/g, '"');

/** Whether a text holds a quotation, whatever its white space and its style of quotation marks. */
export const holdsText = (text: string, quotation: string): boolean => comparable(text).includes(comparable(quotation));
