import { CairnError, codeOf, messageOf } from "@x/common";

/** Socket errors, SQLSTATE class 08, a server that is stopping, starting or full, and a replica's cancellation. */
const lostCode =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|EAI_AGAIN|08(?!P01)|57P0[123]|53300|40001)/;
const lostMessage = /connection (terminated|error)|not queryable|timeout (expired|exceeded)/i;

/** Each pattern is matched against the error's code followed by its message. */
const advice: [pattern: RegExp, text: string][] = [
  [/no encryption/, "The server may require TLS: add sslmode=verify-full to database.url."],
  [/^28/, "Check the user and password in database.url."],
  [/^3D000/, "Create the database, or correct its name in database.url."],
  [/^(42501|25006)/, "Grant the role that right, or set database.read_only to query without writing."],
  [/^53100/, "Free some disk space on the server."],
  [/^ENOTFOUND/, "Check the host in database.url."],
  [
    /^\w*CERT|^UNABLE_TO_VERIFY/,
    "Unlike psql, Cairn verifies the server's certificate and name under sslmode=require too. In database.url, add sslrootcert=FILE with the server's authority, or set sslmode=no-verify to encrypt without that check.",
  ],
  [
    /does not support SSL/,
    "Cairn never falls back to plain text. Turn TLS on, or set sslmode=disable in database.url.",
  ],
];

/** Carried as the cause of an error after which the same work may be tried again. */
class LostConnection extends Error {}

export const isLostConnection = (error: unknown): boolean =>
  error instanceof CairnError && error.cause instanceof LostConnection;

/** The parts of an address that may not be repeated. Refuses anything but a PostgreSQL address, without quoting it. */
export function secretsOf(url: string): string[] {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url.replace(/@(?=\/)/, "@localhost"))) {
    throw new CairnError(
      "invalid_config",
      "database.url must look like postgres://user:password@host:5432/name, with special characters percent-encoded.",
    );
  }
  const { password, searchParams } = new URL(url.replace(/@(?=\/)/, "@localhost"));
  const decoded = new URLSearchParams(`password=${password.replace(/[+&]/g, encodeURIComponent)}`).get("password");
  return [url, password, decoded, searchParams.get("password")].filter((secret): secret is string => Boolean(secret));
}

/** A driver's error as ours. The original is dropped, since its fields can hold the address or the client. */
export function explainError(error: unknown, secrets: readonly string[]): CairnError {
  if (error instanceof CairnError) return error;
  const code = codeOf(error) ?? "";
  const said = secrets.reduce((text, secret) => text.replaceAll(secret, "***"), messageOf(error) || code);
  if (lostCode.test(code) || (code === "" && lostMessage.test(said))) {
    const message = `PostgreSQL cannot be reached (${said}). Check that it is running, and the host and port in database.url.`;
    return new CairnError("storage_failed", message, { value: code, cause: new LostConnection(said) });
  }
  const next = advice.find(([pattern]) => pattern.test(`${code} ${said}`))?.[1] ?? "";
  return new CairnError("storage_failed", `PostgreSQL refused: ${said}. ${next}`.trimEnd(), { value: code });
}

/** Imports one of the optional packages. */
export async function importPeer<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    if (!/MODULE_NOT_FOUND/.test(codeOf(cause) ?? "")) throw cause;
    const message = `PostgreSQL support needs the ${name} package. Install it beside Cairn: npm install pg pg-boss@10 (add -g if Cairn is global).`;
    throw new CairnError("missing_dependency", message, { value: name, cause });
  }
}
