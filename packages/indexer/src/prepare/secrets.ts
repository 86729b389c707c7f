const keyHeader = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----";
const keyFile = new RegExp(String.raw`^\s{0,80}${keyHeader}\s`);

export const isPrivateKey = (text: string): boolean => keyFile.test(text);

const embeddedKey = new RegExp(`${keyHeader}(?:[^-]|-(?!----)){0,16000}`, "g");
const base64Run = /(?<!\\)[A-Za-z\d+/=]{32,}/g;
/** Tokens whose issuers give them a recognisable prefix. */
const accessToken =
  /\b(?:sk-(?:ant|proj|svcacct)-[\w-]{32,}|sk-[A-Za-z\d]{40,}|sk_live_\w{20,}|gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{50,}|glpat-[\w-]{20,}|npm_[A-Za-z\d]{36}\b|xox[baprs]-[\w-]{24,}|AIza[\w-]{35}\b|hf_[A-Za-z]{34}\b)/g;

const blank = (secret: string) => "*".repeat(secret.length);

/** Replaces private keys and access tokens with stars, keeping every offset. */
export function maskSecrets(text: string): string {
  const masked = text.replace(accessToken, blank);
  return masked.includes("PRIVATE KEY") ? masked.replace(embeddedKey, (key) => key.replace(base64Run, blank)) : masked;
}
