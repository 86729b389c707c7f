import { type CairnEvent, formatCount } from "@x/common";
import { neutralise } from "./neutralise";
import { styleFor } from "./style";

/** Work that is over this soon shows no bar. */
const DELAY_MS = 250;
const FRAME_MS = 100;
const BAR_WIDTH = 24;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

type Progress = Extract<CairnEvent, { type: "progress" }>;

function progressLine({ step, done, total }: Progress, frame: number): string {
  const label = `${SPINNER[frame % SPINNER.length]} ${neutralise(step).replace(/\s+/g, " ")}`;
  if (done === undefined) return label;
  if (!total) return `${label} ${formatCount(done)}`;
  const bar = "█".repeat(Math.round(BAR_WIDTH * Math.min(1, done / total))).padEnd(BAR_WIDTH, "░");
  return `${label} ${bar} ${formatCount(done)}/${formatCount(total)}`;
}

/** Shows notices as lines, and on a terminal progress as one line that is redrawn. */
export function createReporter(stream: NodeJS.WriteStream, { quiet }: { quiet?: boolean }) {
  const style = styleFor(stream);
  const animated = stream.isTTY && process.env.TERM !== "dumb";
  let timer: NodeJS.Timeout | undefined;
  let latest: Progress;
  let frame = 0;

  const draw = () => {
    // With wrapping off, a line of wide characters cannot spill onto a second row.
    stream.write(`\r\x1b[K\x1b[?7l${progressLine(latest, frame++)}\x1b[?7h`);
    timer = setTimeout(draw, FRAME_MS).unref();
  };
  const clear = () => {
    if (frame > 0) stream.write("\r\x1b[K");
    clearTimeout(timer);
    timer = undefined;
    frame = 0;
  };
  const say = (line: string) => {
    clear();
    if (!quiet) stream.write(`${line}\n`);
  };
  return {
    clear,
    hint: (text: string) => say(style.dim(text)),
    onEvent(event: CairnEvent): void {
      if (event.type === "notice") say(`${style.yellow("note:")} ${neutralise(event.message)}`);
      else if (event.total !== undefined && event.done === event.total) clear();
      else if (animated && !quiet) {
        latest = event;
        timer ??= setTimeout(draw, DELAY_MS).unref();
      }
    },
  };
}
