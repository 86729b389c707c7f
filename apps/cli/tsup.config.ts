import { library } from "../../tsup.base";
import { describeCommands } from "./src/commands/describe";

export default library(["src/index.ts"], { define: { COMMANDS: JSON.stringify(describeCommands()) } });
