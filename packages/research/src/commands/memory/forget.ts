import { CairnError } from "@x/common";
import type * as z from "zod";
import { forgetFinding } from "../../memory/findings";
import { hasCheckout } from "../../memory/folder";
import { forgetNote } from "../../memory/notes";
import type { Implementation } from "../operation";
import type { forgetInput } from "./operations";
import { noCheckout } from "./render";

export const forget: Implementation<z.output<typeof forgetInput>, { id: string }> = {
  run: (context, { id }) =>
    context.read(async (snapshot) => {
      const checkedOut = await hasCheckout(context, snapshot);
      if ((checkedOut && forgetNote(context.root, id)) || (await forgetFinding(context, snapshot, id))) return { id };
      const hint = checkedOut ? "`cairn memory list` shows the ids." : noCheckout;
      throw new CairnError("not_found", `No note or finding has the id ${id}. ${hint}`, { value: id });
    }),
  render: ({ id }) => `Forgot ${id}.`,
};
