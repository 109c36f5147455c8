/**
 * Gives shared memory for the results of tasks, so that they are not copied on their way back. Each piece is used
 * again `count` turns later. Pages never touched cost nothing.
 */
export function roomsInTurn(count: number, bytes: number): () => Uint8Array {
  const rooms: Uint8Array[] = []
  let turn = 0
  return () => (rooms[turn++ % count] ??= new Uint8Array(new SharedArrayBuffer(bytes)))
}
