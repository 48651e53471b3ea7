// Reads a failed call: its sentence for people, and its google.rpc.ErrorInfo.
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError } from "@connectrpc/connect";
import { type Message, TraceSchema } from "../gen/boardd/v1/trace_pb";

export interface Failure {
  code: Code;
  message: string;
  reason: string;
  refusedBy: string;
  squares: string[];
  trace: Message[];
}

/** ErrorInfo and its map entries hold only strings, so they need no generated code. */
function fields(bytes: Uint8Array): [number, Uint8Array][] {
  const reader = new BinaryReader(bytes);
  const found: [number, Uint8Array][] = [];
  while (reader.pos < reader.len) found.push([reader.tag()[0], reader.bytes()]);
  return found;
}

const text = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);

export function failureOf(thrown: unknown): Failure {
  const error = ConnectError.from(thrown);
  const info = error.details.find((detail) => "type" in detail && detail.type === "google.rpc.ErrorInfo");
  const metadata = new Map<string, string>();
  let reason = "";
  for (const [number, bytes] of info?.value instanceof Uint8Array ? fields(info.value) : []) {
    if (number === 1) reason = text(bytes);
    if (number === 3) {
      const entry = new Map(fields(bytes));
      metadata.set(text(entry.get(1)), text(entry.get(2)));
    }
  }
  return {
    code: error.code,
    message: error.rawMessage,
    reason,
    refusedBy: metadata.get("refused_by") ?? "",
    squares: metadata.get("squares")?.match(/[a-h][1-8]/g) ?? [],
    trace: error.findDetails(TraceSchema)[0]?.messages ?? [],
  };
}

/** Whether another token would be needed. */
export const isDenied = ({ code }: Failure) => code === Code.PermissionDenied || code === Code.Unauthenticated;
