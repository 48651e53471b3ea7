// A trace as a file: JSON to open again, or Mermaid to put in a document.
import { create, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { AttachResponseSchema } from "../gen/boardd/v1/debug_service_pb";
import { arrowOf, fateOf, isReply } from "./narrate";
import { beatsOf, EMPTY, messagesOf, operationTitle, type Recorded, type Recording, record } from "./recording";

export const MAX_TRACE_BYTES = 32 << 20;
export const MAX_TRACE_OPERATIONS = 2000;

/** The JSON is that of an AttachResponse, so a script's output opens too. It has no debugger id and no token. */
export function traceToJson(recording: Recording): string {
  const batch = create(AttachResponseSchema, {
    operations: recording.operations.map(({ operation }) => operation),
    messages: messagesOf(recording),
    missed: BigInt(recording.missed),
  });
  return toJsonString(AttachResponseSchema, batch, { prettySpaces: 1 });
}

export function traceFromJson(json: string): Recording {
  const batch = fromJsonString(AttachResponseSchema, json, { ignoreUnknownFields: true });
  if (batch.operations.length === 0) throw new Error("it holds no operations");
  if (batch.operations.length > MAX_TRACE_OPERATIONS)
    throw new Error(`it holds over ${MAX_TRACE_OPERATIONS} operations`);
  return record(EMPTY, batch, undefined, MAX_TRACE_OPERATIONS);
}

/** Mermaid gives meaning to these characters, and reads them back from entity codes. */
const plain = (text: string) => text.replace(/[#;<>%\r\n]/g, (c) => `#${c.charCodeAt(0)};`);

export function toMermaid({ operation, messages }: Recorded): string {
  const lines = beatsOf(messages)
    .map(arrowOf)
    .map((m) => {
      const line = `${isReply(m) ? "--" : "-"}${fateOf(m) ? "x" : ">>"}`;
      const label = [m.name, m.detail, fateOf(m) && `[${fateOf(m)}]`].filter(Boolean).join(" ");
      return `${plain(m.sender)}${line}${plain(m.receiver)}: ${plain(label)}`;
    });
  if (operation.refusal) lines.push(`Note over coordinator: ${plain(operation.refusal.message)}`);
  return `${["sequenceDiagram", `title ${plain(operationTitle(operation))}`, ...lines].join("\n    ")}\n`;
}
