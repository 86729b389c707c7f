// Reads single rows from a safetensors file, so that a query need not load all of a model's weights.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { at, listAt, numberAt, textAt, tryParse } from "../json";

const MAX_HEADER_BYTES = 1 << 20;

interface NumberFormat {
  bytes: number;
  read(view: DataView, offset: number): number;
}

const FORMATS: Record<string, NumberFormat> = {
  F16: { bytes: 2, read: (view, offset) => fromHalf(view.getUint16(offset, true)) },
  F32: { bytes: 4, read: (view, offset) => view.getFloat32(offset, true) },
  F64: { bytes: 8, read: (view, offset) => view.getFloat64(offset, true) },
  I8: { bytes: 1, read: (view, offset) => view.getInt8(offset) },
  I32: { bytes: 4, read: (view, offset) => view.getInt32(offset, true) },
  U32: { bytes: 4, read: (view, offset) => view.getUint32(offset, true) },
  I64: { bytes: 8, read: (view, offset) => Number(view.getBigInt64(offset, true)) },
};

/** Node 20 has no Float16Array. */
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const steps = exponent === 0 ? fraction : (fraction + 0x400) * (1 << (exponent - 1));
  return (bits & 0x8000 ? -steps : steps) / 0x1000000;
}

/** Where a matrix lies in its file. A list is a matrix of width 1. */
export interface Tensor {
  format: NumberFormat;
  rows: number;
  width: number;
  start: number;
}

export function withFile<Result>(path: string, use: (file: number) => Result): Result {
  const file = openSync(path, "r");
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Finds a tensor in a safetensors file: the length of a JSON header, the header, then the data. */
export function findTensor(file: number, name: string): Tensor | undefined {
  const headerBytes = Number(readBytes(file, 0, 8).readBigUInt64LE());
  const header = headerBytes <= MAX_HEADER_BYTES ? tryParse(readBytes(file, 8, headerBytes).toString()) : undefined;
  if (!header) throw new Error("the weights are not in safetensors format");
  const entry = at(header, name);
  if (!entry) return undefined;
  const type = textAt(entry, "dtype") ?? "";
  const format = FORMATS[type];
  if (!format?.bytes) throw new Error(`"${name}" holds numbers of type ${type}, which is not supported`);
  const [rows = 0, width = 1] = listAt(entry, "shape").map(Number);
  const start = 8 + headerBytes + (numberAt(entry, "data_offsets", 0) ?? Number.NaN);
  const sound = [rows, width, start].every((size) => Number.isInteger(size) && size > 0);
  if (!sound || start + rows * width * format.bytes > fstatSync(file).size) throw new Error(`"${name}" is cut short`);
  return { format, rows, width, start };
}

export function readRow(file: number, { format, rows, width, start }: Tensor, row: number): Float32Array {
  if (!(row >= 0 && row < rows)) throw new Error(`the tokenizer needs row ${row}, but the weights have ${rows}`);
  const bytes = readBytes(file, start + row * width * format.bytes, width * format.bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const values = new Float32Array(width);
  for (let column = 0; column < width; column++) values[column] = format.read(view, column * format.bytes);
  return values;
}

function readBytes(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (readSync(file, bytes, 0, length, position) < length) throw new Error("the weights are cut short");
  return bytes;
}
