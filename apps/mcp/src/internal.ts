export { serveCommand } from "./command";
export { setupOperation } from "./operations";
