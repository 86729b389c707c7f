export { serveCommand, setupOperation } from "./operations";
