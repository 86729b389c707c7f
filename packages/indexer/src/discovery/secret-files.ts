const secretName = new RegExp(
  `(^|/)(${[
    String.raw`\.env(\.[^/]*)?|[^/]+\.env`,
    "id_(rsa|dsa|ecdsa|ed25519)(_sk)?",
    String.raw`[^/]+\.(p12|pfx|jks|keystore|ppk|tfstate)`,
    String.raw`\.(netrc|pypirc|pgpass|htpasswd|git-credentials)|\.aws/credentials`,
    String.raw`\.(cairn|chunkhound)\.json`,
  ].join("|")})$`,
);
const templateName = /[.-](example|sample|template|dist|defaults)(\.env)?$|(^|\/)(example|sample)\.env$|\.[cm]?[jt]s$/;

export const isSecretFile = (path: string): boolean => secretName.test(path) && !templateName.test(path);
