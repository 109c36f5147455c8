const EXTREMES = [0n, 1n, -1n, -2n, 127n, 255n, 65_535n, 10n ** 7n, 2n * 10n ** 8n, 10n ** 9n].concat(
  [24n, 27n, 30n, 31n, 32n, 40n, 53n, 63n].flatMap((bits) => [(1n << bits) - 1n, 1n << bits]),
)

const WORDS = [
  ...['"', "'", ',', ';', '\t', '\n', '\r', '\r\n', '\0', '\\', ' ', ':', '/', '=', '\ufeff', 'é'],
  ...['{', '}', '[', ']', '[[', '{"a":', 'null', '\\u', '\\ud83d', '1e999', '-', '.', '9'.repeat(45)],
  ...['<', '>', '</', '/>', '<a>', '<!--', '-->', '<![CDATA[', ']]>', '<?', '<!', '&', '&#', '&#x110000;'],
]

function littleEndian(value, width) {
  const bytes = Buffer.alloc(8)
  bytes.writeBigInt64LE(BigInt.asIntN(64, value))
  return bytes.subarray(0, width)
}

export function varint(value) {
  const bytes = []
  for (value = BigInt.asUintN(64, BigInt(value)); value > 127n; value >>= 7n)
    bytes.push(Number(value & 127n) | 128)
  return Buffer.from([...bytes, Number(value)])
}

const replaced = (bytes, at, length, other) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(other), bytes.subarray(at + length)])

const overwritten = (bytes, at, other) => replaced(bytes, at, other.length, other)
const someLength = (random) => 1 + random.rank(300)

function varintLength(bytes, at) {
  let length = 1
  while (bytes[at + length - 1] > 127) length++
  return length
}

const ANY = [
  (bytes, at, random) => overwritten(bytes, at, [bytes[at] ^ (1 << random.below(8))]),
  (bytes, at, random) => overwritten(bytes, at, [random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256)])]),
  (bytes, at, random) => overwritten(bytes, at, [bytes[at] + random.pick([-2, -1, 1, 2])]),
  (bytes, at, random) => replaced(bytes, at, someLength(random), []),
  (bytes, at) => bytes.subarray(0, at),
  function repeat(bytes, at, random) {
    const piece = bytes.subarray(at, at + someLength(random))
    return replaced(bytes, at, 0, Buffer.concat(Array(someLength(random)).fill(piece)))
  },
  function splice(bytes, at, random) {
    const piece = bytes.subarray(random.below(bytes.length)).subarray(0, someLength(random))
    return replaced(bytes, at, random.chance(0.7) ? piece.length : 0, piece)
  },
]

/** Extreme values, in each way that the formats spell a length or a count. */
const NUMBERS = [
  (bytes, at, random) =>
    overwritten(bytes, at & ~3, littleEndian(random.pick(EXTREMES), random.pick([4, 8]))),
  (bytes, at, random) => overwritten(bytes, at, littleEndian(random.pick(EXTREMES), 4).reverse()),
  (bytes, at, random) => overwritten(bytes, at, varint(2n * random.pick(EXTREMES))),
  (bytes, at, random) => replaced(bytes, at, varintLength(bytes, at), varint(random.pick(EXTREMES))),
  (bytes, at, random) => replaced(bytes, at, varintLength(bytes, at), varint(2n * random.pick(EXTREMES))),
  // Hadoop's, and 7-Zip's.
  (bytes, at, random) => replaced(bytes, at, 1, [0x8c, ...littleEndian(random.pick(EXTREMES), 4).reverse()]),
  (bytes, at, random) => replaced(bytes, at, 1, [0xff, ...littleEndian(random.pick(EXTREMES), 8)]),
]

const TEXT = [
  (bytes, at, random) => replaced(bytes, at, random.below(2), random.pick(WORDS)),
  (bytes, at, random) => replaced(bytes, at, 0, random.pick(WORDS).repeat(someLength(random))),
  function number(bytes, at, random) {
    const { 0: digits = '', index = 0 } = /\d+/.exec(bytes.toString('latin1', at)) ?? {}
    return replaced(bytes, at + index, digits.length, String(random.pick(EXTREMES)))
  },
]

/** Headers and footers get more than their share. */
function somePlace({ length }, random) {
  const depth = random.below(Math.min(length, 400))
  return random.pick([depth, length - 1 - depth, random.below(length), random.below(length)])
}

export function mutated(bytes, random, isText = false) {
  for (let left = random.pick([1, 1, 1, 2, 4]); left > 0 && bytes.length > 0; left--) {
    const change = random.pick(random.chance(0.5) ? ANY : isText ? TEXT : NUMBERS)
    bytes = change(bytes, somePlace(bytes, random), random)
  }
  return bytes
}

/** Gives one of the numbers within a decoded message an extreme value. */
export function mutateNumber(message, random) {
  const placesIn = (owner) =>
    Object.entries(owner).flatMap(([key, value]) =>
      typeof value === 'number'
        ? [[owner, key]]
        : typeof value === 'object' && !ArrayBuffer.isView(value)
          ? placesIn(value)
          : [],
    )
  const [owner, key] = random.pick(placesIn(message))
  // pyarrow takes a kind that it does not know for the first.
  if (key === 'kind') owner.kind = random.below('children' in owner ? 19 : 'column' in owner ? 9 : 4)
  else owner[key] = random.chance(0.3) ? random.below(22) : Math.abs(Number(random.pick(EXTREMES)))
}
