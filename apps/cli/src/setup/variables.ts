// Codex starts an MCP server with only a few basic variables, such as HOME and PATH, and those that its entry lists.
import schema from "@x/research/cairn.schema.json";

const PROXIES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];

const VARIABLES = {
  cairn: ["CAIRN_CONFIG", "CAIRN_DEBUG", "CAIRN_MODEL_CALL"],
  folders: ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"],
  network: [...PROXIES, ...PROXIES.map((name) => name.toLowerCase()), "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"],
  hub: ["HF_HOME", "HF_HUB_CACHE", "HF_ENDPOINT", "HF_HUB_OFFLINE", "HF_TOKEN"],
  keys: ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "VOYAGE_API_KEY", "COHERE_API_KEY", "CO_API_KEY"],
  googleKeys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  postgres: ["PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGPASSFILE", "PGDATABASE", "PGSSLMODE"],
  // Without these, a model's program would call its vendor instead of the service that the user chose.
  codex: ["CODEX_HOME", "CODEX_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY"],
  claude: ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN"],
  claudeClouds: ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"],
};

/** Every setting has a variable: `database.url` is `CAIRN_DATABASE_URL`. */
function settingVariables(): string[] {
  return Object.entries(schema.properties).flatMap(([block, settings]) =>
    Object.keys("properties" in settings ? settings.properties : {}).map((key) =>
      `CAIRN_${block}_${key}`.toUpperCase(),
    ),
  );
}

/** The names of the variables that Cairn, or a program that it starts, may need. */
export const variablesToForward = (): string[] => [...Object.values(VARIABLES).flat(), ...settingVariables()];
