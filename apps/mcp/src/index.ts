export { type CairnServer, type ServerOptions, startServer } from "./start";
