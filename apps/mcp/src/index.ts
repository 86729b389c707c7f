export { serveCommand } from "./command";
export { type CairnHandler, createHandler } from "./handler";
export { type CairnServer, type ServerOptions, startServer } from "./start";
