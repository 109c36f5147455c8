import { Prose } from '../src/engine/samples/prose.ts'
import { Random } from '../src/engine/samples/random.ts'

/** What dictionaries do not help with: unique ids, times, floats and quoted free text. */
export function* orders(seed: number): Generator<string> {
  const random = new Random(seed)
  const prose = new Prose(random)
  yield 'id,placed,customer,amount,latitude,longitude,paid,note\n'
  for (let id = 1, time = Date.UTC(2020, 0, 1); ; id++) {
    const placed = new Date((time += random.tail(9000))).toISOString().slice(0, -1)
    const customer = random
      .below(2 ** 40)
      .toString(16)
      .padStart(10, 'c')
    const numbers = [
      (random.tail(9000) / 100).toFixed(2),
      (random.next() * 50).toFixed(6),
      (random.next() * -120).toFixed(6),
    ]
    const note = `${prose.title(2 + random.tail(5))}${random.chance(0.1) ? `,\n""${prose.phrase(2)}""` : ''}`
    yield `${id},${placed},c-${customer},${numbers.join(',')},${random.chance(0.9)},"${note}"\n`
  }
}

/** Floats as programs print them, with up to 17 digits. */
export function* floats(seed: number): Generator<string> {
  const random = new Random(seed)
  yield 'a,b,c,d\n'
  for (;;)
    yield `${[1, 100, 1, 1e4].map((scale) => (random.next() + random.next() / 2 ** 32) * scale).join(',')}\n`
}

function* numbers(seed: number, spell: (random: Random) => string | number): Generator<string> {
  const random = new Random(seed)
  yield 'a,b,c,d,e,f,g,h\n'
  for (;;) yield `${Array.from({ length: 8 }, () => spell(random)).join(',')}\n`
}

const measurement = (random: Random): number =>
  (random.next() + random.next() / 2 ** 32 - 0.5) * 10 ** (random.below(11) - 8)
const withExponent = (value: number, digits: number): string =>
  value.toExponential(digits).replace(/(?<=e.)\d$/, '0$&')

export const integers = (seed: number): Generator<string> => numbers(seed, (random) => random.below(1e9))
/** As C's `%e` prints them. */
export const exponents = (seed: number): Generator<string> =>
  numbers(seed, (random) => withExponent(measurement(random), 6))
/** As NumPy saves them, with more digits than a float keeps. */
export const decimals = (seed: number): Generator<string> =>
  numbers(seed, (random) => withExponent(measurement(random), 18))

/** As many programs export a table: every field quoted, CRLF, and times with an offset. */
export function* people(seed: number): Generator<string> {
  const random = new Random(seed)
  const prose = new Prose(random)
  const row = (fields: unknown[]): string => `"${fields.join('","')}"\r\n`
  yield row(['id', 'joined', 'name', 'city', 'visits', 'balance', 'active', 'email'])
  for (let id = 1, time = Date.UTC(2020, 0, 1); ; id++) {
    const joined = `${new Date((time += random.tail(90_000))).toISOString().slice(0, 19)}+01:00`
    const [name, city, balance] = [prose.title(2), prose.term(300), (random.tail(4000) / 100).toFixed(2)]
    const email = `${prose.term(5000)}${random.below(9999)}@example.com`
    yield row([id, joined, name, city, random.below(50), balance, random.chance(0.3), email])
  }
}

/** 2,000 columns of small numbers. */
export function* wide(seed: number): Generator<string> {
  const random = new Random(seed)
  const row = (field: (column: number) => string | number): string =>
    `${Array.from({ length: 2000 }, (_, column) => field(column)).join(',')}\n`
  yield row((column) => `c${column}`)
  for (;;) yield row((column) => (column % 3 ? random.below(100) : (random.next() * 9).toFixed(2)))
}

/** Long quoted text, with commas, quotes and line breaks in it. */
export function* letters(seed: number): Generator<string> {
  const random = new Random(seed)
  const prose = new Prose(random)
  const sentence = (): string =>
    `${prose.title(3 + random.below(9))}${random.pick([', ', '. ', '. ', '.\n', ` ""${prose.term(500)}"" `])}`
  yield 'id,stars,subject,body\n'
  for (let id = 1; ; id++)
    yield `${id},${1 + random.below(5)},"${prose.title(4)}","${Array.from({ length: 1 + random.tail(8) }, sentence).join('')}"\n`
}

/** UUIDs, hashes and 18-digit numbers, of which none repeats. */
export function* ids(seed: number): Generator<string> {
  const random = new Random(seed)
  const hex = (length: number): string =>
    Array.from({ length: length / 4 }, () => random.below(0x10000).toString(16).padStart(4, '0')).join('')
  const nine = (): number => 1e8 + random.below(8e8)
  yield 'event,account,digest\n'
  for (;;) yield `${[8, 4, 4, 4, 12].map(hex).join('-')},${nine()}${nine()},${hex(40)}\n`
}

/** Cyrillic, Greek and Chinese text, separated by tabs. */
export function* scripts(seed: number): Generator<string> {
  const random = new Random(seed)
  const prose = new Prose(random)
  const spelled = (text: string, first: number): string =>
    text.replace(/[a-z]/g, (letter) => String.fromCharCode(first + letter.charCodeAt(0) - 97))
  yield 'номер\tгород\tόνομα\t说明\n'
  for (let id = 1; ; id++)
    yield `${id}\t${spelled(prose.term(2000), 0x430)}\t${spelled(prose.phrase(2), 0x3b1)}\t${spelled(prose.phrase(4), 0x4e00)}\n`
}

/** Records five levels deep, with a list among them. */
function* events(seed: number): Generator<object> {
  const random = new Random(seed)
  const prose = new Prose(random)
  const item = (): object => ({
    sku: `s${random.below(20_000)}`,
    price: { cents: random.tail(2000), currency: 'EUR' },
  })
  for (let id = 1; ; id++) {
    const position = {
      latitude: (1 + 2 * random.below(4e5)) / 1e4,
      longitude: (1 + 2 * random.below(8e5)) / 1e4,
    }
    const account = { number: random.below(1e6), address: { town: prose.term(3000), position } }
    const items = Array.from({ length: 1 + random.below(3) }, item)
    yield { id, actor: { name: prose.title(2), account }, basket: { items }, note: prose.title(5) }
  }
}

export function* deepJson(seed: number): Generator<string> {
  for (const event of events(seed)) yield `${JSON.stringify(event)}\n`
}

function element(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => element(name, item)).join('')
  const inner = typeof value === 'object' ? Object.entries(value!).map((field) => element(...field)) : [value]
  return `<${name}>${inner.join('')}</${name}>`
}

export const DEEP_XML_END = '</events>\n'

export function* deepXml(seed: number): Generator<string> {
  yield '<events>\n'
  for (const event of events(seed)) yield `${element('event', event)}\n`
}
