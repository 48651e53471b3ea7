// Starts the engine, after Go's wasm_exec.js. The first message is the engine's gzipped WebAssembly, and the engine takes the rest.
onmessage = async ({ data: gzipped }) => {
  try {
    const unpacked = gzipped.stream().pipeThrough(new DecompressionStream("gzip"));
    const go = new Go();
    const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer(), go.importObject);
    await go.run(instance);
    postMessage({ ended: "its program has ended" });
  } catch (error) {
    postMessage({ ended: String(error) });
  }
};
