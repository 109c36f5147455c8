import { expect, test } from 'vitest'
import { failureOf, fileOf, newFolder } from '../engine/helpers.ts'
import { start } from '../engine/service.ts'
import { writeFeed } from './files.ts'

const avsc = (name, fields) => ({
  path: fileOf(JSON.stringify({ type: 'record', name, fields }), 'schema.avsc'),
})
const brief = ({ changes }) => changes.map(({ kind, path }) => `${kind} ${path.join('.')}`)

test('compares two tables, with their filled columns optional or required', async () => {
  const { api, open } = start()
  const [older, newer] = await Promise.all(
    ['id,size,gone\n1,2,x\n', 'id,size,new one\n1,2.5,y\n'].map(async (text) => ({
      datasetId: (await open(fileOf(text))).view.datasetId,
    })),
  )
  const optional = await api.compareSchemas(older, newer, false)
  expect(optional.changes).toEqual([
    { kind: 'retyped', path: ['size'], older: 'null | long', newer: 'null | double' },
    { kind: 'added', path: ['new one'], older: null, newer: 'null | string' },
    { kind: 'removed', path: ['gone'], older: 'null | string', newer: null },
  ])
  expect(optional).toMatchObject({ backward: [], forward: [expect.stringContaining('"size" holds double')] })
  expect(optional.assumptions[0]).toContain('optional, with the default null')
  const required = await api.compareSchemas(older, newer, true)
  expect(required.backward).toEqual([
    '"new one" is not in the older schema, and has no default in the newer schema.',
  ])
  expect(required.forward).toHaveLength(2)
})

test('an Avro source brings its defaults and aliases', async () => {
  const { api, open } = start()
  const { datasetId } = (await open(writeFeed(newFolder(), 'avro'))).view
  const comparison = await api.compareSchemas(
    avsc('Order', [{ name: 'town', type: 'string' }]),
    { datasetId },
    false,
  )
  expect(brief(comparison)).toEqual(['added id', 'renamed city', 'retyped city'])
  expect(comparison).toMatchObject({
    backward: [],
    forward: [expect.stringContaining('"town" is not in the newer schema')],
  })
})

test('a table’s records take the names of the schema’s, even of one that is used twice', async () => {
  const { api, open } = start()
  const { datasetId } = (await open(writeFeed(newFolder(), 'parquet'))).view
  const buyer = {
    type: 'record',
    name: 'shop.Person',
    fields: [
      { name: 'name', type: ['string', 'null'] },
      { name: 'friend', type: ['null', 'shop.Person'], default: null },
    ],
  }
  const comparison = await api.compareSchemas(
    { datasetId },
    avsc('Order', [{ name: 'buyer', type: ['null', buyer] }]),
    false,
  )
  expect(brief(comparison).slice(0, 3)).toEqual(['added buyer.friend', 'removed buyer.tags', 'removed id'])
  expect(comparison).toMatchObject({ backward: [], forward: [] })
})

test('says why a file is no schema', async () => {
  const { api } = start()
  const reason = async (text) =>
    (await failureOf(api.compareSchemas({ path: fileOf(text, 'bad.avsc') }, avsc('A', []), false))).message
  expect(await reason('a,b')).toBe('bad.avsc cannot be read as an Avro schema: it is not JSON.')
  expect(await reason('{"type": "lng"}')).toBe(
    'bad.avsc cannot be read as an Avro schema: the type "lng" is not defined.',
  )
})
