import { CairnError } from "@x/common";

const COUNTS = ["batch_size", "max_batch_tokens", "max_input_tokens", "concurrency", "dimensions", "context_tokens"];

/** Settings may come straight from JavaScript, with no schema before them. */
export function validateSettings(settings: { provider?: string }, providers: readonly string[]): void {
  const refuse = (name: string, rule: string): never => {
    throw new CairnError("invalid_config", `"${name}" must be ${rule}. Correct it in the settings.`, { value: name });
  };
  if (!providers.includes(settings?.provider ?? "")) refuse("provider", `one of ${providers.join(", ")}`);
  for (const [name, value] of Object.entries<unknown>(settings)) {
    if (value === undefined) continue;
    const whole = Number.isInteger(value) ? Number(value) : -1;
    if (COUNTS.includes(name) && whole < 1) refuse(name, "a whole number above 0");
    if (name === "max_retries" && whole < 0) refuse(name, "a whole number, 0 or more");
    if (name === "timeout" && !(Number(value) > 0)) refuse(name, "a number of seconds above 0");
    if (name === "reasoning_effort" && !/^[a-z]+$/.test(String(value))) refuse(name, 'a word such as "low" or "high"');
  }
}
