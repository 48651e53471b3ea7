// A fetch over a WebSocket, which is none of the six connections that a browser allows to a host without TLS.

function encode(path: string, { method, headers, body }: RequestInit): Blob {
  const content = new Blob([body as BlobPart]);
  const fields = [...new Headers(headers), ["content-length", content.size]].map(([name, text]) => `${name}: ${text}`);
  return new Blob([[`${method} ${path} HTTP/1.1`, ...fields, "", ""].join("\r\n"), content]);
}

/** Resolves with nothing if the socket does not open, and so nothing was sent. */
export function fetchBySocket(address: string, init: RequestInit): Promise<Response | undefined> {
  init.signal?.throwIfAborted();
  // A proxy cannot take its prefix off a path that travels inside a socket.
  const path = address.replace(new URL(".", location.href).href, "/");
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  const close = () => socket.close();
  init.signal?.addEventListener("abort", close);
  return new Promise((resolve, reject) => {
    let opened = false;
    let pieces: ReadableStreamDefaultController<Uint8Array> | undefined;
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        pieces = controller;
      },
      cancel() {
        pieces = undefined;
        close();
      },
    });
    socket.onopen = () => {
      opened = true;
      socket.send(encode(path, init));
    };
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") resolve(new Response(body, JSON.parse(data)));
      else pieces?.enqueue(new Uint8Array(data));
    };
    socket.onclose = ({ wasClean }) => {
      init.signal?.removeEventListener("abort", close);
      const failure = init.signal?.reason ?? new TypeError("the connection was lost");
      if (wasClean && !init.signal?.aborted) pieces?.close();
      else pieces?.error(failure);
      if (opened) reject(failure);
      else resolve(undefined);
    };
  });
}
