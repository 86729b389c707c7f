import { researchOperations } from "./ask/operations";
import { explainOperations } from "./explain/operations";
import { historyOperations } from "./history/operations";
import { maintenanceOperations } from "./maintenance/operations";
import { memoryOperations } from "./memory/operations";
import { navigationOperations } from "./navigate/operations";
import { readOperations } from "./read/operations";
import { searchOperations } from "./search/operations";

/** Every operation, under the name of its method on a codebase. */
export const operations = {
  ...researchOperations,
  ...readOperations,
  ...searchOperations,
  ...navigationOperations,
  ...historyOperations,
  ...explainOperations,
  ...memoryOperations,
  ...maintenanceOperations,
};

export type OperationName = keyof typeof operations;
