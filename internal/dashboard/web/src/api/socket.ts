// A fetch over a WebSocket, which is none of the six connections that a browser allows to a host without TLS.

function encode(path: string, { method = "GET", headers, body }: RequestInit): Blob {
  const content = new Blob(body ? [body as BlobPart] : []);
  const fields = [...new Headers(headers), ["content-length", content.size]].map(([name, text]) => `${name}: ${text}`);
  return new Blob([[`${method} ${path} HTTP/1.1`, ...fields, "", ""].join("\r\n"), content]);
}

/** Resolves with nothing if the socket does not open, and so nothing was sent. */
export function fetchBySocket(address: string, init: RequestInit): Promise<Response | undefined> {
  init.signal?.throwIfAborted();
  // A proxy cannot take its prefix off a path that travels inside a socket.
  const path = new URL(address, location.href).href.replace(new URL(".", location.href).href, "/");
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  return new Promise((resolve, reject) => {
    let opened = false;
    let pieces: ReadableStreamDefaultController<Uint8Array> | undefined;
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        pieces = controller;
      },
      cancel() {
        pieces = undefined;
        socket.close();
      },
    });
    const fail = (reason: unknown) => {
      pieces?.error(reason);
      pieces = undefined;
      reject(reason);
    };
    // On a dead connection a socket takes long to close, so the caller is told at once.
    const abort = () => {
      fail(init.signal?.reason);
      socket.close();
    };
    init.signal?.addEventListener("abort", abort);
    socket.onopen = () => {
      opened = true;
      socket.send(encode(path, init));
    };
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") resolve(new Response(body, JSON.parse(data)));
      else pieces?.enqueue(new Uint8Array(data));
    };
    socket.onclose = ({ wasClean }) => {
      init.signal?.removeEventListener("abort", abort);
      if (!opened) resolve(undefined);
      if (wasClean) {
        pieces?.close();
        pieces = undefined;
      }
      fail(new TypeError("the connection was lost"));
    };
  });
}
