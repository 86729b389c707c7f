/** The first match wins. Where a family's models differ, the figure is that of the smallest. */
const CONTEXT_SIZES: [RegExp, number][] = [
  [/(^|\/)gpt-3\.5/, 16_385],
  [/(^|\/)gpt-4(-0\d+)?$/, 8192],
  [/(^|\/)gpt-4\.1/, 1_000_000],
  [/(^|\/)(gpt-4|gpt-\d.*-chat)/, 128_000],
  [/(^|\/)gpt-[5-9]/, 272_000],
  [/(^|\/)o\d/, 128_000],
  [/claude/, 200_000],
  [/gemini/, 1_000_000],
];

/** The context size that a well-known model's vendor documents. */
export const documentedContext = (model: string): number | undefined =>
  CONTEXT_SIZES.find(([pattern]) => pattern.test(model))?.[1];

/** Whether a figure that a server reports can be a context size. Some send 0 or -1 for "unknown". */
export const isContextSize = (size: number | undefined): size is number =>
  Number.isSafeInteger(size) && Number(size) > 0;
