import { open } from 'node:fs/promises'
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js'
import { MAGIC } from './write.ts'

// The footer is edited as raw Thrift, since a parsed one would round the statistics of decimals and times.

type Name = Uint8Array | string
/** Its path, its unpacked and packed sizes, and the offsets of its data and its dictionary. */
type Chunk = {
  field_3: { field_3: Name[]; field_6: bigint; field_7: bigint; field_9: bigint; field_11?: bigint }
}
type Footer = {
  /** The schema: the root, with its number of children, and then each column's elements. */
  field_2: { field_4: Name; field_5?: number }[]
  /** The row groups, with their chunks, sizes and numbers of rows. */
  field_4: { field_1: Chunk[]; field_2: bigint; field_3: bigint }[]
  /** Each column's sort order. */
  field_7: object[]
}

/** Each column's elements, and the numbers of its leaves. */
function columnsOf([root, ...elements]: Footer['field_2']): {
  elements: Footer['field_2']
  leaves: number[]
}[] {
  let [next, leaf] = [0, 0]
  return Array.from({ length: root.field_5! }, () => {
    const [first, leaves] = [next, [] as number[]]
    for (let open = 1; open > 0; open--) {
      const children = elements[next++].field_5 ?? 0
      open += children
      if (children === 0) leaves.push(leaf++)
    }
    return { elements: elements.slice(first, next), leaves }
  })
}

/**
 * Copies some columns of a file that Sluice wrote, under new names. Nothing is decoded.
 * `onGroup` hears of each row group's bytes and rows.
 */
export async function projectParquet(
  from: string,
  to: string,
  picks: { place: number; name: string }[],
  onGroup: (bytes: number, rows: number) => void,
): Promise<void> {
  const source = await open(from)
  const target = await open(to, 'wx').catch((error) => source.close().then(() => Promise.reject(error)))
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await source.read(Buffer.allocUnsafeSlow(length), 0, length, position)).buffer
  try {
    const footerEnd = (await source.stat()).size - 8
    const footerLength = (await read(footerEnd, 4)).readUInt32LE()
    const view = new DataView((await read(footerEnd - footerLength, footerLength)).buffer)
    const footer = deserializeTCompactProtocol({ view, offset: 0 }) as Footer

    const columns = columnsOf(footer.field_2)
    const leaves = picks.flatMap(({ place, name }) => columns[place].leaves.map((leaf) => ({ leaf, name })))
    await target.writeFile(MAGIC)
    let offset = BigInt(MAGIC.length)
    for (const group of footer.field_4) {
      const parts: Promise<Buffer>[] = []
      group.field_1 = leaves.map(({ leaf, name }) => {
        const { field_3: facts, ...chunk } = group.field_1[leaf]
        const start = facts.field_11 ?? facts.field_9
        parts.push(read(Number(start), Number(facts.field_7)))
        const shift = (offset += facts.field_7) - facts.field_7 - start
        const moved = { field_9: facts.field_9 + shift, field_11: facts.field_11 && facts.field_11 + shift }
        return { ...chunk, field_3: { ...facts, ...moved, field_3: facts.field_3.with(0, name) } }
      })
      group.field_2 = group.field_1.reduce((sum, chunk) => sum + chunk.field_3.field_6, 0n)
      const bytes = Buffer.concat(await Promise.all(parts))
      await target.writeFile(bytes)
      onGroup(bytes.length, Number(group.field_3))
    }

    const [root] = footer.field_2
    const picked = picks.flatMap(({ place, name }) => {
      const { elements } = columns[place]
      return elements.with(0, { ...elements[0], field_4: name })
    })
    const writer = new ByteWriter()
    serializeTCompactProtocol(writer, {
      ...footer,
      field_2: [{ ...root, field_5: picks.length }, ...picked],
      field_7: leaves.map(() => footer.field_7[0]),
    } as never)
    writer.appendUint32(writer.offset)
    await target.writeFile(Buffer.concat([writer.getBytes(), MAGIC]))
  } finally {
    await Promise.all([source.close(), target.close()])
  }
}
