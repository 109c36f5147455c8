import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { appendOnce } from '../../src/engine/databases/load/append.ts'
import { deliverKind } from '../../src/engine/databases/load/kind.ts'
import { failureOf, fileOf, range, read, readSources } from '../engine/helpers.ts'
import { cutOffAfter } from './cut-off.ts'
import { DATABASES, parquet, started } from './databases.ts'

const hexOf = (text) => Buffer.from(text).toString('hex').toUpperCase()
const numbers = (from, to) =>
  parquet(`SELECT range AS id, 'row ' || range AS label FROM range(${from}, ${to})`)
const messagesOf = ({ notices }) => notices.map(({ message }) => message).join('\n')

describe.each(Object.keys(DATABASES))('%s', { timeout: 60_000 }, (kind) => {
  let db
  beforeAll(async () => void (db = await started(kind)), 120_000)
  afterAll(() => db?.stop())
  const per = (choices) => choices[kind in choices ? kind : 'others']
  const totals = (table) => db.one(`SELECT count(*), sum(id) FROM ${table}`)
  const leftovers = async () => (await db.tableNames()).filter((name) => /^_sluice_(?!batches)/.test(name))

  test('integers, decimals, booleans and bytes arrive exactly', async () => {
    const path =
      await parquet(`SELECT id, a::TINYINT AS a, b::BIGINT AS b, c::UBIGINT AS c, d::DECIMAL(38, 10) AS d,
        e::DECIMAL(3, 3) AS e, f, g::BLOB AS g, NULL::INTEGER AS h FROM (VALUES
      (1, -128, '-9223372036854775808', '18446744073709551615', '-1234567890123456789012345678.0123456789', '0.001', true, '\\x00\\xFF\\x5C\\x09\\x0A'),
      (2, 127, '9007199254740993', '0', '0.1000000000', '-0.999', false, 'a'),
      (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) t(id, a, b, c, d, e, f, g)`)
    expect(await db.load(path, 'exact')).toMatchObject({
      counts: { rows: 3 },
      summary: 'Created exact with 3 rows.',
    })
    const [yes, no] = per({ postgresql: ['t', 'f'], others: ['1', '0'] })
    const bytes = per({ postgresql: "upper(encode(g, 'hex'))", others: 'hex(g)' })
    expect(await db.rows(`SELECT a, b, c, d, e, f, ${bytes} FROM exact WHERE id < 3 ORDER BY id`)).toEqual([
      [
        '-128',
        '-9223372036854775808',
        '18446744073709551615',
        '-1234567890123456789012345678.0123456789',
        '0.001',
        yes,
        '00FF5C090A',
      ],
      ['127', '9007199254740993', '0', '0.1000000000', '-0.999', no, '61'],
    ])
    const missing = [...'abcdefgh'].map((name) => `${name} IS NULL`).join(' AND ')
    expect(await db.rows(`SELECT id FROM exact WHERE ${missing}`)).toEqual([['3']])
  })

  test('floats keep every bit', async () => {
    const values = [
      0.1,
      1 / 3,
      5e-324,
      1.7976931348623157e308,
      ...range(200, (index) => Math.sin(index + 1) * 10 ** (3 * index - 300)),
    ]
    const path = await parquet(
      `SELECT id, x::DOUBLE AS x, '3.4028235e38'::FLOAT AS y FROM (VALUES ${values.map((x, id) => `(${id}, '${x}')`)}) t(id, x)`,
    )
    await db.load(path, 'floats')
    const wide = per({ postgresql: 'y::float8', mysql: 'y * 1e0', clickhouse: 'toFloat64(y)', sqlite: 'y' })
    const rows = await db.rows(`SELECT x, ${wide} FROM floats ORDER BY id`)
    expect(rows.map((row) => row.map(Number))).toEqual(values.map((x) => [x, Math.fround(3.4028235e38)]))
  })

  test('NaN and infinity arrive, or are refused by column and row', async () => {
    const path = await parquet(
      "SELECT unnest([1, 2, 3]) AS id, unnest(['-inf', 'nan', 'nan']::DOUBLE[]) AS x",
    )
    const refusal = per({
      mysql: /“x” has “-inf” in row 1 \(and in 2 more\), but double in MariaDB/,
      sqlite: /“x” has “nan” in row 2/,
      others: null,
    })
    if (refusal) {
      expect(await failureOf(db.load(path, 'odd'))).toMatchObject({
        kind: 'misfit',
        message: expect.stringMatching(refusal),
      })
      return expect(await db.tableNames()).not.toContain('odd')
    }
    await db.load(path, 'odd')
    expect((await db.rows('SELECT x FROM odd ORDER BY id')).flat()).toEqual(
      per({ postgresql: ['-Infinity', 'NaN', 'NaN'], others: ['-inf', 'nan', 'nan'] }),
    )
  })

  test('text keeps every byte, and empty is not missing', async () => {
    const texts = [
      '',
      '\\N',
      'NULL',
      'a\tb\nc\r\nd\\',
      '\n\\.\n',
      '\\.',
      ` "it's" `,
      '😀é',
      'x'.repeat(3_000_000),
      null,
    ]
    const path = fileOf(texts.map((text, id) => JSON.stringify({ id, text })).join('\n'), 'texts.jsonl')
    await db.load(path, 'texts')
    expect(await db.rows(`SELECT id, coalesce(${db.hex('text')}, 'missing') FROM texts ORDER BY id`)).toEqual(
      texts.map((text, id) => [String(id), text === null ? 'missing' : hexOf(text)]),
    )
    await db.load(await parquet("SELECT unnest(['', NULL, '\\.', 'z']) AS alone"), 'alone')
    expect(await db.one('SELECT count(*), count(alone) FROM alone')).toEqual(['4', '3'])
  })

  test('NUL arrives, or is refused', async () => {
    const loading = db.load(await parquet("SELECT 'a' || chr(0) || 'b' AS note"), 'nul')
    if (kind === 'postgresql')
      return expect((await failureOf(loading)).message).toMatch(
        /“note” has “a\\u0000b” in row 1, but text in PostgreSQL .* NUL/,
      )
    await loading
    expect(await db.one(`SELECT ${db.hex('note')} FROM nul`)).toEqual(['610062'])
  })

  test('dates and times keep their type where it holds them, and else become text', async () => {
    const path =
      await parquet(`SELECT DATE '2024-02-29' AS a, DATE '1969-07-20' AS b, TIMESTAMP '2024-03-31 02:30:00' AS c,
      TIMESTAMP '2024-03-31 02:30:00.000001' AS d, TIMESTAMP_NS '2024-03-31 02:30:00.123456789' AS e,
      TIMESTAMPTZ '2040-01-01 12:00:00+02' AS f, TIME '23:59:59.999999' AS g, DATE '0044-03-15 (BC)' AS h`)
    const outcome = await db.load(path, 'times')
    const zeros = kind === 'mysql' ? '.000000' : ''
    expect(await db.one('SELECT * FROM times')).toEqual([
      '2024-02-29',
      '1969-07-20',
      `2024-03-31 02:30:00${zeros}`,
      '2024-03-31 02:30:00.000001',
      '2024-03-31 02:30:00.123456789',
      `2040-01-01 10:00:00${per({ postgresql: '+00', sqlite: 'Z', others: zeros })}`,
      '23:59:59.999999',
      per({ postgresql: '0044-03-15 BC', others: '0044-03-15 (BC)' }),
    ])
    const asText = outcome.notices
      .filter(({ message }) => message.endsWith('loaded as text.'))
      .map(({ column }) => column)
    expect(asText).toEqual(
      per({ postgresql: ['e'], mysql: ['e', 'h'], sqlite: [], clickhouse: ['b', 'd', 'e', 'h'] }),
    )
  })

  test('lists are arrays where there are any, and other nested values JSON', async () => {
    const path = await parquet(`SELECT * FROM (VALUES
      (1, ['a"b\\', NULL, 'NULL', 'a text of over twelve bytes'], [1, 2], {n: 9007199254740993, s: 'é'}),
      (2, [], NULL, NULL)) t(id, words, counts, thing)`)
    await db.load(path, 'nested')
    if (kind === 'postgresql' || kind === 'clickhouse') {
      const size = per({ postgresql: 'cardinality', others: 'length' })
      expect(
        await db.one(
          `SELECT ${db.hex('words[1]')}, words[3], words[4] FROM nested WHERE words[2] IS NULL AND id = 1`,
        ),
      ).toEqual([hexOf('a"b\\'), 'NULL', 'a text of over twelve bytes'])
      expect(await db.rows(`SELECT ${size}(words) FROM nested ORDER BY id`)).toEqual([['4'], ['0']])
    }
    expect(await db.one('SELECT counts, thing FROM nested WHERE id = 1')).toEqual(
      per({
        postgresql: ['{1,2}', '{"n": 9007199254740993, "s": "é"}'],
        others: ['[1,2]', '{"n":9007199254740993,"s":"é"}'],
      }),
    )
    expect(await db.rows('SELECT id FROM nested WHERE counts IS NULL AND thing IS NULL')).toEqual([['2']])
  })

  test('odd and long names are quoted or changed aloud, and found again by an append', async () => {
    const long = 'é'.repeat(70)
    const path = fileOf(`select,"a""b\`c'd\\?; --",${long}1,${long}2,xmin,id\n1,2,3,4,5,6\n`, 'names.csv')
    const name = 'odd "table` name'
    const outcome = await db.load(path, name)
    expect(messagesOf(outcome).match(/is named/g)?.length ?? 0).toBe(
      per({ postgresql: 3, sqlite: 0, others: 2 }),
    )
    await db.load(path, name, { ifExists: 'append' })
    const quoted =
      kind === 'mysql'
        ? '`odd "table`` name`'
        : kind === 'clickhouse'
          ? '`odd "table\\` name`'
          : '"odd ""table` name"'
    expect(await db.rows(`SELECT * FROM ${quoted}`)).toEqual([[...'123456'], [...'123456']])
    if (kind !== 'sqlite')
      expect((await failureOf(db.load(path, long))).message).toContain('A table cannot be named')
  })

  test('a table that is there is refused, appended to or replaced', async () => {
    await db.load(await numbers(0, 10), 'modes')
    const more = await numbers(10, 15)
    expect(await failureOf(db.load(more, 'modes'))).toMatchObject({ kind: 'exists' })
    expect((await db.load(more, 'modes', { ifExists: 'append' })).summary).toBe(
      'Added 5 rows to modes, which now has 15 rows.',
    )
    expect(await totals('modes')).toEqual(['15', '105'])
    await db.load(await parquet('SELECT 7 AS id'), 'modes', { ifExists: 'replace' })
    expect(await db.rows('SELECT * FROM modes')).toEqual([['7']])
    for (const ifExists of ['replace', 'append']) await db.load(await numbers(0, 0), 'modes', { ifExists })
    expect(await db.one('SELECT count(label) FROM modes')).toEqual(['0'])
    expect(await leftovers()).toEqual([])
  })

  test('an append matches columns by name, and refuses what the server would cut or round', async () => {
    const columns = per({
      clickhouse:
        'id Int16, price Nullable(Decimal(5, 2)), at Nullable(DateTime), code Nullable(String), made Int8 DEFAULT 9',
      sqlite:
        'id INTEGER NOT NULL, price DECIMAL(5, 2), at DATETIME, code TEXT, made INTEGER NOT NULL DEFAULT 9',
      others: `id smallint NOT NULL, price decimal(5, 2), at ${kind === 'mysql' ? 'datetime' : 'timestamp(0)'}, code varchar(3), made int NOT NULL DEFAULT 9`,
    })
    await db.query(`CREATE TABLE theirs (${columns})${db.engine}`)
    const append = async (select) =>
      db.load(await parquet(`SELECT ${select}`), 'theirs', { ifExists: 'append' })
    await append(
      "'abc' AS CODE, '2024-01-02T03:04:05' AS at, 1.25::DOUBLE AS price, '7' AS id, NULL::INT AS unknown",
    )
    const refused = {
      'NULL::INT AS id': /“id” has no value in row 1, but the table’s column needs one/,
      '1.5 AS id': /“id” has “1.5” in row 1/,
      "'007' AS id": /“id” has “007”/,
      "DATE '2024-01-01' AS id": /is for another kind of value/,
      '1 AS id, 2 AS unknown': /“unknown” has “2” in row 1, but the table has no such column/,
      "'a' AS code": /no column “id”/,
      '1 AS id, 0.12345678901234567891 AS price': /“price” has “0.12345678901234567891”/,
      ...(kind !== 'sqlite' && {
        '40000 AS id': /“id” has “40000”/,
        '1 AS id, 1.005 AS price': /“price” has “1.005”/,
        "1 AS id, TIMESTAMP '2024-01-01 00:00:00.5' AS at": /keeps only whole seconds/,
        "1 AS id, '2024-01-01 00:00:00+02' AS at": /“at” has/,
      }),
      ...per({
        clickhouse: {
          "1 AS id, TIMESTAMP '1969-07-20 20:17:00' AS at": /holds only 1970-01-02 to 2105-12-31/,
        },
        sqlite: {},
        others: { "1 AS id, 'abc ' AS code": /holds at most 3 characters/ },
      }),
    }
    for (const [select, words] of Object.entries(refused))
      expect(await failureOf(append(select)), select).toMatchObject({
        kind: 'misfit',
        message: expect.stringMatching(words),
      })
    expect(await db.rows('SELECT * FROM theirs')).toEqual([
      ['7', '1.25', `2024-01-02${kind === 'sqlite' ? 'T' : ' '}03:04:05`, 'abc', '9'],
    ])
  })

  test.skipIf(kind === 'clickhouse')(
    'a duplicate key takes the whole load back, and a foreign key stops a replacement',
    async () => {
      await db.query('CREATE TABLE keyed (id bigint PRIMARY KEY, label text)')
      await db.load(await numbers(4990, 5000), 'keyed', { ifExists: 'append' })
      const all = await numbers(0, 5000)
      expect(await failureOf(db.load(all, 'keyed', { ifExists: 'append' }))).toMatchObject({ kind: 'misfit' })
      await db.query(
        'CREATE TABLE child (id bigint, FOREIGN KEY (id) REFERENCES keyed (id) ON DELETE CASCADE)',
      )
      expect((await failureOf(db.load(all, 'keyed', { ifExists: 'replace' }))).message).toMatch(
        /cannot be replaced, since .*child/,
      )
      expect(await totals('keyed')).toEqual(['10', '49945'])
    },
  )

  test('the test and the preview change nothing, and the preview has the statement', async () => {
    const steps = [{ kind: 'filter', conditions: [{ column: 'id', op: '<', value: '200' }] }]
    const from = { source: { path: await numbers(0, 1000) }, steps }
    const more = { from, narrow: true, ...(kind === 'clickhouse' && { sortKey: ['label', 'id'] }) }
    const settings = deliverKind.schema.parse(db.settingsFor('', 'planned', more))
    expect((await deliverKind.test(settings, db.context())).at(-1)).toBe(
      'It has no table planned, so a run creates one.',
    )
    const preview = await deliverKind.preview(settings, db.context())
    expect(preview.rows[1]).toEqual(['1', 'row 1'])
    expect(preview.statement.replace(/["`]/g, '')).toContain(
      per({
        clickhouse: 'id UInt8,\n  label String\n)\nENGINE = MergeTree\nORDER BY (label, id)',
        sqlite: 'id INTEGER NOT NULL',
        others: 'id smallint NOT NULL,\n  label varchar(7) NOT NULL',
      }),
    )
    expect(await db.tableNames()).not.toContain('planned')
    await deliverKind.run(settings, db.context())
    expect(await totals('planned')).toEqual(['200', '19900'])
  })

  test('a cancelled or killed load leaves the table as it was', async () => {
    await db.load(await numbers(0, 10), 'kept')
    // Wide, so that ClickHouse has taken a block by half way.
    const big = await parquet(
      "SELECT range AS id, repeat('x', 2000) || range AS label FROM range(40000)",
      ', ROW_GROUP_SIZE 4096',
    )
    for (const [name, ifExists] of [
      ['kept', 'replace'],
      ['kept', 'append'],
      ['never', 'refuse'],
    ]) {
      const job = { settings: db.settingsFor(big, name, { ifExists }), context: db.context() }
      const child = spawn(
        process.execPath,
        [join(import.meta.dirname, 'dying-load.ts'), JSON.stringify(job)],
        { stdio: 'inherit' },
      )
      expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
      expect(await totals('kept')).toEqual(['10', '45'])
      expect(await db.tableNames()).not.toContain('never')

      const stop = new AbortController()
      const meter = { advance: (stage) => stage === 'Loading' && stop.abort() }
      await expect(db.load(big, name, { ifExists }, { meter, signal: stop.signal })).rejects.toThrow()
      expect(await totals('kept')).toEqual(['10', '45'])
      expect(await leftovers()).toEqual([])
    }
    await db.load(big, 'never')
    expect(await totals('never')).toEqual(['40000', '799980000'])
  })

  test('a batch is added once, and a misfit not at all', async () => {
    const add = (rows, id) => appendOnce(db.server, { name: 'events' }, rows, id, db.secrets)
    const [first, second] = [await read('id,label\n1,a\n2,b\n'), await read('label,id\nc,3\n')]
    const outcomes = [
      await add(first, 'a'),
      await add(second, 'b'),
      await add(first, 'a'),
      await add(first, 'c'),
    ]
    expect(outcomes.map(({ wasLoadedBefore }) => wasLoadedBefore)).toEqual([false, false, true, false])
    expect(await failureOf(add(await read('id,label\n4,d\nfive,e\n'), 'd'))).toMatchObject({ kind: 'misfit' })
    expect(await totals('events')).toEqual(['5', '9'])
  })

  test.skipIf(kind === 'sqlite')(
    'a batch is added once, after whichever message the connection is lost',
    async () => {
      // All batches are alike, so that none can be told by its rows.
      const rows = await readSources([{ path: await numbers(1, 3) }])
      let batches = 0
      for (let isCut = true; isCut;) {
        using way = await cutOffAfter(++batches, db)
        const failure = await appendOnce(way.server, { name: 'cut' }, rows, `${batches}`, way.secrets).catch(
          (error) => error.failure,
        )
        expect(failure?.kind).not.toBe('misfit')
        isCut = way.wasCut()
        await appendOnce(db.server, { name: 'cut' }, rows, `${batches}`, db.secrets)
        expect(await totals('cut')).toEqual([`${2 * batches}`, `${3 * batches}`])
      }
      expect(batches).toBeGreaterThan(10)
      expect(await leftovers()).toEqual([])
    },
  )

  test('an append whose run was cut short is not repeated, and one that ended well is', async () => {
    const [rows, others] = [await numbers(1, 3), await numbers(5, 7)]
    await db.load(rows, 'again')
    const unfinishedSince = Date.now()
    const append = (path, own?) => db.load(path, 'again', { ifExists: 'append' }, own)
    await append(rows)
    expect((await append(rows, { unfinishedSince })).summary).toMatch(
      /^The interrupted run had already added 2 rows/,
    )
    expect(await totals('again')).toEqual(['4', '6'])
    await append(others, { unfinishedSince })
    await append(others)
    expect(await totals('again')).toEqual(['8', '28'])
  })

  test.runIf(['mysql', 'clickhouse'].includes(kind))(
    'what a killed load left is dropped without another',
    async () => {
      const path = await parquet('SELECT range AS id FROM range(40000)')
      const [settings, context] = [db.settingsFor(path, 'left'), db.context()]
      const args = [join(import.meta.dirname, 'dying-load.ts'), JSON.stringify({ settings, context })]
      await once(spawn(process.execPath, args, { stdio: 'inherit' }), 'close')
      expect(await leftovers()).toHaveLength(1)
      await deliverKind.tidy(settings, context)
      expect(await leftovers()).toEqual([])
    },
  )

  test.runIf(kind === 'clickhouse')(
    'a sort key needs values, and a partitioned table takes all its partitions',
    async () => {
      const path = await parquet('SELECT unnest([1, 2, 3]) AS id, unnest([1, NULL, 1]) AS gap')
      expect((await failureOf(db.load(path, 'sorted', { sortKey: ['gap'] }))).message).toContain(
        '“gap” has no value in row 2, but a column of the sort key',
      )
      await db.query(
        'CREATE TABLE parted (id Int64, gap Nullable(Int8)) ENGINE = MergeTree PARTITION BY id ORDER BY id',
      )
      await db.load(path, 'parted', { ifExists: 'append' })
      expect(await totals('parted')).toEqual(['3', '6'])
      await db.query('CREATE TABLE logged (id Int64, gap Nullable(Int8)) ENGINE = Log')
      expect((await failureOf(db.load(path, 'logged', { ifExists: 'append' }))).message).toContain('is a Log')
    },
  )

  test.runIf(kind === 'mysql')(
    'a character that the table lacks, and a table without transactions, are refused',
    async () => {
      const path = await parquet("SELECT '😀' AS note")
      await db.query(
        'CREATE TABLE latin (note text) CHARSET latin1; CREATE TABLE old (note text) ENGINE MyISAM',
      )
      expect(await failureOf(db.load(path, 'latin', { ifExists: 'append' }))).toMatchObject({
        kind: 'misfit',
      })
      expect((await failureOf(db.load(path, 'old', { ifExists: 'append' }))).message).toContain('MyISAM')
      expect(await db.rows('SELECT * FROM latin UNION ALL SELECT * FROM old')).toEqual([])
    },
  )

  test.runIf(kind === 'postgresql')('rows that a trigger drops fail the load', async () => {
    await db.query(`CREATE TABLE sieve (id bigint, label text);
      CREATE FUNCTION even() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN NEW.id % 2 = 0 THEN NEW END; END';
      CREATE TRIGGER even BEFORE INSERT ON sieve FOR EACH ROW EXECUTE FUNCTION even()`)
    expect((await failureOf(db.load(await numbers(0, 4), 'sieve', { ifExists: 'append' }))).message).toBe(
      'The database counts 2 rows, where 4 were sent.',
    )
    expect(await db.rows('SELECT * FROM sieve')).toEqual([])
  })
})
