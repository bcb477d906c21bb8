// A download passes through several buffers of its own size. Left to the garbage collector, they add up.

/** Give a buffer's memory back now. It is empty afterwards. @param {ArrayBuffer} buffer */
export function release(buffer) {
  if (buffer.byteLength) buffer.transfer?.(0); // which the oldest browsers lack
}

/** Each chunk is released once `use` has finished with it.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream @param {(chunk: Uint8Array<ArrayBuffer>) => unknown} use */
export async function eachChunk(stream, use) {
  const reader = stream.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    await use(read.value);
    if (read.value.length === read.value.buffer.byteLength) release(read.value.buffer);
  }
}
