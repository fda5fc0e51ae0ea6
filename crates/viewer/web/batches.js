// Divides documents among requests.

/** Small enough for progress to move and for Cancel to act soon. */
const BATCH_BYTES = 64_000;

/**
 * @param {DocOrDeletion[]} records
 * @param {number} limit the bytes that a request may have
 * @returns {{batches: string[][], tooLong: string[]}} the records as JSON, and the ids of the rest
 */
export function makeBatches(records, limit) {
  const encoder = new TextEncoder();
  /** @type {string[][]} */
  const batches = [];
  const tooLong = [];
  let room = 0;
  for (const record of records) {
    const json = JSON.stringify(record);
    const bytes = encoder.encode(json).length + "[]".length;
    if (bytes > limit) {
      tooLong.push(record.id);
      continue;
    }
    if (bytes > room) {
      batches.push([]);
      room = Math.min(BATCH_BYTES, limit);
    }
    batches[batches.length - 1].push(json);
    room -= bytes;
  }
  return { batches, tooLong };
}
