// Says what became of a message that was not simply received.
import type { Message } from "../gen/boardd/v1/trace_pb";

/** After these the receiver has the message, and acts on it. */
const DETOURS: Record<string, string> = {
  "out of order": "It has overtaken an earlier message.",
  delayed: "It was held up on its way.",
  repeated: "A fault has repeated it.",
  "will come again": "A copy of it is still on its way.",
};

const MISHAPS: Record<string, (receiver: string) => string> = {
  dropped: (receiver) => `is lost, so ${receiver} never hears of it`,
  "crashes its receiver": (receiver) => `is not handled: ${receiver} crashes`,
  "stops its receiver": (receiver) => `is not handled: ${receiver} stops`,
  "hangs its receiver": (receiver) => `is not handled: ${receiver} hangs`,
  "waits for its hung receiver": (receiver) => `is not handled: ${receiver} is hung`,
  "lost with its receiver": (receiver) => `is lost, since ${receiver} has failed and is replaced`,
  "makes its receiver panic": (receiver) => `makes ${receiver} panic`,
  fails: () => "fails, and nothing is done",
  "is done, yet fails": () => "is carried out, and yet reported as failed",
  "stamp forged": (receiver) => `is given a new stamp, as the safeguard is off. So ${receiver} obeys it`,
  "restores nothing": (receiver) => `restores nothing, as the safeguard is off. So ${receiver} stays as it is`,
};

/** Whether a message does what its name says. A fate that is not known here may have kept it from that. */
export const takesEffect = ({ fate, ignored }: Message) => !ignored && (!fate || Object.hasOwn(DETOURS, fate));

export const detourOf = ({ fate }: Message) => (Object.hasOwn(DETOURS, fate) ? ` ${DETOURS[fate]}` : "");

/** The end of a sentence about a message that has not taken effect, unless its fate is not known here. */
export function mishapOf({ fate, ignored }: Message, receiver: string): string | undefined {
  if (ignored) return `is ignored by ${receiver}: ${ignored}`;
  return Object.hasOwn(MISHAPS, fate) ? MISHAPS[fate]?.(receiver) : undefined;
}
