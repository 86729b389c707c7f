import { neutralise } from "./neutralise";

/** Shows a repository's risky settings, and asks whether they may apply. */
export async function askTrust(file: string, settings: readonly { key: string; value: unknown }[]): Promise<boolean> {
  const warning = `${file} has settings that can run programs, or send your code and keys elsewhere:`;
  const listed = settings.map(({ key, value }) => `  ${key} = ${JSON.stringify(value)}\n`);
  process.stderr.write(neutralise(`${warning}\n${listed.join("")}`));
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    // Leaving the prompt is no answer, so nothing is recorded.
    const leave = () => {
      process.stderr.write("\n");
      process.exit(130);
    };
    lines.on("close", leave).question("Trust this repository? [y/N] ", (answer) => {
      lines.off("close", leave).close();
      resolve(/^y(es)?$/i.test(answer.trim()));
    });
  });
}
