// This path was published, so it stays. It holds nothing that the package's front page lacks.
export { serveCommand } from "./command";
