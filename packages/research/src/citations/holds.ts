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

/** What the spellings of one name share: `foodId`, `food_id` and `FOOD_ID` all give `foodid`. */
export const spellingOf = (word: string): string => word.replace(/[_$]/g, "").toLowerCase();

/** The lower-case words of a text, with names taken apart: `POST /foodId` gives `post`, `food` and `id`. */
export const wordPartsOf = (text: string): string[] =>
  (text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+/gu) ?? []).map((part) => part.toLowerCase());

/**
 * Whether some lines hold a name, such as `save` or `Door.open()`. The name's last part must be a whole word of the
 * lines or of the unit around them, because the middle of a long function does not repeat the function's name.
 */
export function holdsName({ text, symbol, scope }: Passage, name: string, { anySpelling = false } = {}): boolean {
  const words = wordsOf(`${scope ?? ""} ${symbol ?? ""} ${text}`);
  const [member = "", owner] = chainOf(name).toReversed();
  // The lines of `Window.open` do not hold `Door.open`. An owner in lower case may be a variable of any type.
  const hasOtherOwner = owner && scope && symbol === member && /^\p{Lu}/u.test(owner) && !words.includes(owner);
  const isMember = (word: string) => (anySpelling ? spellingOf(word) === spellingOf(member) : word === member);
  return words.some(isMember) && !hasOtherOwner;
}

const comparable = (text: string) => squash(text).replace(/['“”‘’]/g, '"');

/** Whether a text holds a quotation, whatever its white space and its style of quotation marks. */
export const holdsText = (text: string, quotation: string): boolean => comparable(text).includes(comparable(quotation));
