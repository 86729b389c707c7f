import type { Declaration } from "../../facts/model";

/** The standard interfaces that a type satisfies by having a method, as `Name/number of parameters`. */
const contracts = new Map(
  Object.entries({
    error: "Error/0 Unwrap/0 Is/1 As/1",
    "fmt.Stringer": "String/0",
    "fmt.GoStringer": "GoString/0",
    "fmt.Formatter": "Format/2",
    "http.Handler": "ServeHTTP/2",
    "http.RoundTripper": "RoundTrip/1",
    "http.ResponseWriter": "WriteHeader/1",
    "http.Hijacker": "Hijack/0",
    "io.Reader": "Read/1",
    "io.Writer": "Write/1",
    "io.Closer": "Close/0",
    "io.Seeker": "Seek/2",
    "io.ReaderAt": "ReadAt/2",
    "io.WriterAt": "WriteAt/2",
    "io.ReaderFrom": "ReadFrom/1",
    "io.WriterTo": "WriteTo/1",
    "io.StringWriter": "WriteString/1",
    "sort.Interface": "Len/0 Less/2 Swap/2",
    "sql.Scanner": "Scan/1",
    "driver.Valuer": "Value/0",
    "slog.LogValuer": "LogValue/0",
    "json.Marshaler": "MarshalJSON/0",
    "json.Unmarshaler": "UnmarshalJSON/1",
    "xml.Marshaler": "MarshalXML/2",
    "xml.Unmarshaler": "UnmarshalXML/2",
    "yaml.Marshaler": "MarshalYAML/0",
    "yaml.Unmarshaler": "UnmarshalYAML/1",
    "encoding.TextMarshaler": "MarshalText/0",
    "encoding.TextUnmarshaler": "UnmarshalText/1",
    "encoding.BinaryMarshaler": "MarshalBinary/0",
    "encoding.BinaryUnmarshaler": "UnmarshalBinary/1",
  }).flatMap(([contract, methods]) => methods.split(" ").map((method) => [method, contract] as const)),
);

export const standardContract = ({ name, parameters, parent }: Declaration): string | undefined =>
  parent?.kind === "extension" ? contracts.get(`${name}/${parameters.length}`) : undefined;
