/*
 * Masks credentials in text before it is stored. Each character becomes a star, so no line or column moves.
 *
 * Only what has a known shape is masked. Guessing by entropy would also hide hashes and test data, and a star in the
 * wrong place damages code that the user wants to read.
 */
const keyHeader = "-----BEGIN [A-Z\\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----";
const keyFile = new RegExp(String.raw`^\s{0,80}${keyHeader}\s`);

export const isPrivateKey = (text: string): boolean => keyFile.test(text);

/** Tokens whose issuers give them a recognisable prefix. */
const tokenShapes = {
  "Anthropic, OpenAI, OpenRouter": /sk-(?:ant|proj|svcacct|admin|or-v1)-[\w-]{32,}|sk-[A-Za-z\d]{32,}/,
  "Groq, xAI, Perplexity, Replicate": /(?:gsk_|xai-|pplx-)[A-Za-z\d]{48,}|r8_[A-Za-z\d]{37}\b/,
  "Hugging Face": /hf_[A-Za-z]{34}\b/,
  Voyage: /pa-(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])/,
  AWS: /A[KS]IA(?![A-Z\d]{9}EXAMPLE)[A-Z\d]{16}\b/,
  Google: /AIza[\w-]{35}(?![\w-])|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,}/,
  DigitalOcean: /do[opr]_v1_[a-f\d]{64}/,
  Databricks: /dapi[a-f\d]{32}\b/,
  GitHub: /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{50,}/,
  GitLab: /gl(?:pat|ptt|rt|dt)-[\w-]{20,}/,
  "npm, PyPI, RubyGems, Docker": /npm_[A-Za-z\d]{36}\b|pypi-AgE[\w-]{50,}|rubygems_[a-f\d]{48}|dckr_pat_[\w-]{27,}/,
  Stripe: /[sr]k_live_\w{20,}|(?:[sr]k_test|whsec)_[A-Za-z\d]{24,}/,
  Shopify: /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}/,
  Slack: /xox[baprse]-[\w-]{24,}|xapp-\d-[\w-]{24,}/,
  SendGrid: /SG\.[\w-]{22}\.[\w-]{43}/,
  "Atlassian, Linear, Notion": /ATATT3[\w=-]{100,}|(?:lin_api|ntn)_[A-Za-z\d]{40,}/,
  "Grafana, Sentry, Supabase": /glsa_\w{41}|sntry[su]_[\w+/=]{60,}|sbp_[a-f\d]{40}|sb_secret_[\w-]{30,}/,
  "Vault, Doppler, age": /hv[sb]\.[\w-]{90,}|dp\.pt\.[A-Za-z\d]{40,}|AGE-SECRET-KEY-1[A-Z\d]{58}/,
};

/** Secrets that are known by what stands before them. Each pattern's one group is that context, which is kept. */
const contextShapes = {
  "AWS secret key": /((?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY|[sS]ecretAccessKey)["' :=]{1,8})[A-Za-z\d+/]{40}/,
  "Azure connection string": /((?:Account|SharedAccess)Key=)[A-Za-z\d+/]{40,}={0,2}/,
  "Slack webhook": /(hooks\.slack\.com\/services\/\w+\/\w+\/)\w{20,}/,
  "signature of a JSON web token": /(eyJ(?<!-eyJ)[\w-]{10,500}\.eyJ[\w-]{10,4000}\.)[\w-]{20,}/,
};

const anyOf = (shapes: Record<string, RegExp>) =>
  new RegExp(
    String.raw`\b(?:${Object.values(shapes)
      .map(({ source }) => source)
      .join("|")})`,
    "g",
  );
const token = anyOf(tokenShapes);
const secretInContext = anyOf(contextShapes);
/** A password in an address. One with no digit is usually a placeholder, as in `user:password@host`. */
const addressPassword = /(:\/\/[\w.%+-]{0,64}:)(?=[^\s@/]{0,128}\d)[\w.%+!*~=-]{8,128}(?=@)/g;

const embeddedKey = new RegExp(`${keyHeader}(?:[^-]|-(?!----)){0,16000}`, "g");
const fullLine = /(?<!\\)[A-Za-z\d+/=]{32,}/g;
/** A key's last line can be short. Only spaces, quotes, escaped line ends and joining operators follow it. */
const lastLine = /(?<=\\n|[\s"'`])(?:[A-Za-z\d+/=]{4}){1,7}(?=(?:\\[nr]|[\s"'`+,.\\#]){0,200}(?:=\S{4}\s*)?$)/;

const blank = (secret: string) => "*".repeat(secret.length);

function blankAfterContext(match: string, ...groups: unknown[]): string {
  const context = groups.find((group) => typeof group === "string") ?? "";
  return context + blank(match.slice(context.length));
}

function maskKey(key: string): string {
  const masked = key.replace(fullLine, blank);
  return masked === key ? key : masked.replace(lastLine, blank);
}

/** Replaces private keys, access tokens and the passwords of addresses with stars, keeping every offset. */
export function maskSecrets(text: string): string {
  // Keys go first: a token's shape may occur by chance inside one, and would split its line into short pieces.
  return (text.includes("PRIVATE KEY") ? text.replace(embeddedKey, maskKey) : text)
    .replace(token, blank)
    .replace(secretInContext, blankAfterContext)
    .replace(addressPassword, blankAfterContext);
}
