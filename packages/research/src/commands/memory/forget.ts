import { CairnError } from "@x/common";
import type * as z from "zod";
import { forgetFinding } from "../../memory/findings";
import { hasCheckout } from "../../memory/folder";
import { forgetNote } from "../../memory/notes";
import type { Implementation } from "../operation";
import type { forgetInput } from "./operations";
import { memoryOptions } from "./options";
import { noCheckout } from "./render";

export const forget: Implementation<z.output<typeof forgetInput>, { id: string }> = {
  run: (context, { id }) =>
    context.read(async (snapshot) => {
      const checkedOut = await hasCheckout(memoryOptions(context), snapshot);
      if ((checkedOut && forgetNote(context.root, id)) || (await forgetFinding(memoryOptions(context), snapshot, id)))
        return { id };
      const message = `No note or finding has the id ${id}.`;
      if (!checkedOut) throw new CairnError("not_found", `${message} ${noCheckout}`, { value: id });
      const advice = { purpose: "see the ids", operation: "memory list" };
      throw new CairnError("not_found", message, { value: id, advice });
    }),
  render: ({ id }) => `Forgot ${id}.`,
};
