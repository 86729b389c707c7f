/** Files that exist to hold credentials. Each pattern is a whole name, or a hidden folder and a name in it. */
const credentialFiles = [
  // Environment files.
  String.raw`\.env([._-][^/]*)?|[^/]+\.env|\.envrc(\.[^/]*)?|\.flaskenv|\.dev\.vars(\.[^/]*)?|\.secrets`,
  // Private keys and key stores.
  String.raw`id_(rsa|dsa|ecdsa|ed25519)(_sk)?|master\.key|[^/]+\.(p12|pfx|jks|keystore|ppk|kdbx|keytab)`,
  // Terraform's state holds every secret that it manages.
  String.raw`[^/]+\.tfstate(\.\d+)?|(terraform|secrets?)(\.auto)?\.tfvars(\.json)?|\.terraformrc|credentials\.tfrc\.json`,
  // Logins of package managers, databases and other tools.
  String.raw`[._]netrc|\.(npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|dockercfg|s3cfg|boto)`,
  String.raw`\.(aws|gem|cargo)/credentials(\.toml)?|\.docker/config\.json|\.kube/config|([^/]+\.)?kubeconfig`,
  String.raw`(\.|application_default_)?credentials\.json|client_secret[^/]*\.json|\.?secrets\.(json|toml|ya?ml)`,
  // Settings that may hold a model's key.
  String.raw`\.(cairn|chunkhound)\.json`,
];
const backupSuffix = String.raw`~|\.(bak|backup|old|orig|save|swp)`;
const secretName = new RegExp(`(^|/)(${credentialFiles.join("|")})(${backupSuffix})?$`, "i");

/** Templates show which settings there are, and a script such as `.env.ts` is code. */
const templateName =
  /[._-](example|sample|template|dist|defaults)(\.env)?$|(^|\/)(example|sample)\.env$|\.[cm]?[jt]s$/i;

export function isSecretFile(path: string): boolean {
  // Every query asks this about every file. Only a hidden folder is ever part of a pattern, so most paths need just their name.
  const name = path.lastIndexOf("/") + 1;
  const isInHiddenFolder = path[path.lastIndexOf("/", name - 2) + 1] === ".";
  return secretName.test(isInHiddenFolder ? path : path.slice(name)) && !templateName.test(path);
}
