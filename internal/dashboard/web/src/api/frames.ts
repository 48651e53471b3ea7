// Reads a response that has heartbeats. The server's internal/web/heartbeat.go describes its form.

const SIZE_BYTES = 4;

/** Gives the next piece of a body, or nothing at its end. */
export type Read = () => Promise<Uint8Array | undefined>;

/** Turns a reader of a body's pieces into one of its frames, without the heartbeats. */
export function frameReader(read: Read): Read {
  let piece: Uint8Array = new Uint8Array();
  const take = async (size: number) => {
    const bytes = new Uint8Array(size);
    for (let filled = 0; filled < size; ) {
      const next = piece.length > 0 ? piece : await read();
      if (!next) return undefined;
      const part = next.subarray(0, size - filled);
      bytes.set(part, filled);
      filled += part.length;
      piece = next.subarray(part.length);
    }
    return bytes;
  };
  return async () => {
    for (;;) {
      const prefix = await take(SIZE_BYTES);
      if (!prefix) return undefined;
      const frame = await take(new DataView(prefix.buffer).getUint32(0));
      if (!frame) throw new TypeError("the response was cut short");
      if (frame.length > 0) return frame;
    }
  };
}
