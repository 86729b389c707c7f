import type { LogWarningsFunction } from "ai";
import { scrub } from "../service/failures";

const shown = new Set<string>();

const warnOnce: LogWarningsFunction = ({ warnings, model }) => {
  for (const warning of warnings) {
    const { type: _type, ...words } = warning;
    const line = scrub(`AI SDK warning for ${model}: ${Object.values(words).filter(Boolean).join(": ")}`, []);
    if (!shown.has(line)) console.warn(line);
    shown.add(line);
  }
};

/**
 * The AI SDK announces its first warning on stdout, which would corrupt JSON output and MCP messages. Its only switch
 * is a global, so a host that has set that keeps its choice.
 */
export function keepWarningsOffStdout(): void {
  globalThis.AI_SDK_LOG_WARNINGS ??= warnOnce;
}
