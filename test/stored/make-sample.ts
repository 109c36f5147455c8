// Usage: node test/stored/make-sample.ts ARCHIVE
// Packs a small synthetic workspace, with its sources and a recipe. Make one for each new format, and keep the old.
import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { newCollectSettings, newCollectSource } from '../../src/contract/feeds/collect.ts'
import { FIRST_OPTIONS } from '../../src/contract/flights.ts'
import { WHOLE_SITE } from '../../src/contract/stack-exchange.ts'
import { serveJob } from '../../src/engine/jobs/serve.ts'
import { posts, POSTS_END } from '../../src/engine/samples/posts.ts'
import { writeRecords } from '../../src/engine/samples/write.ts'
import { createService } from '../../src/engine/service.ts'
import { ordersIn } from '../feeds/sources.ts'

const root = '/tmp/sluice-synthetic-sample'
const [home, sources] = [join(root, 'home'), join(root, 'sources')]
const store = join(sources, 'store')
mkdirSync(store, { recursive: true })
function write(name, text) {
  writeFileSync(join(sources, name), text)
  return join(sources, name)
}

function spawnJob(spec, onMessage) {
  const stop = new AbortController()
  return {
    kill() {},
    stop: () => stop.abort(),
    exited: serveJob(spec, onMessage, stop.signal).then(() => 'it ended'),
  }
}
const vault = { canKeep: async () => false, get: async () => undefined, set: async () => {} }
const { api, close } = createService({
  home,
  spawnJob,
  vault,
  events: new Proxy({}, { get: () => () => {} }),
})
async function idle() {
  do await sleep(300)
  while ((await api.jobs()).some(({ state }) => state === 'running'))
}
async function open(source, options?) {
  const { datasetId } = await api.open(source, options)
  await idle()
  return datasetId
}

const orders = {
  path: write('orders.csv', 'id,city,amount\n1,Oslo,10\n2,Lima,x\n3,Oslo,30\n4,Pune,40,extra\n5,Lima,50\n'),
}
const read = { columns: { amount: { readAs: 'integer', misfits: 'missing' } } }
const datasetId = await open(orders, read)
await api.renameColumn(datasetId, 'city', 'town')
await api.check(datasetId, 'fieldCounts')
await open({ path: write('events.jsonl', '{"at":"2024-01-02T03:04:05Z","tags":["a"],"by":{"id":1}}\n') })
await writeRecords(join(sources, 'Posts.xml'), posts(1, { questionsPerDay: 4 }), 20_000, POSTS_END)
await api.siteReport(
  { postsId: await open({ path: join(sources, 'Posts.xml') }), scope: WHOLE_SITE },
  'overview',
)
await open({
  path: '',
  query: {
    name: 'Large orders',
    sql: 'FROM orders WHERE amount > 20',
    tables: [{ name: 'orders', source: orders, read }],
  },
})

for (const day of ['01', '02', '04']) write(`store/sales_202401${day}.csv`, `n\n${Number(day)}\n`)
await api.addStore(store)
await api.setRules(store, [{ glob: 'sales_*.csv', category: 'sales', datePattern: 'YYYYMMDD' }])
await api.setCategorySettings({ store, category: 'sales' }, { read: { fileColumn: true } })
await open({ path: store, category: { name: 'sales' } })

const steps = [{ kind: 'filter', conditions: [], expression: 'amount > 10' }]
const spec = { kind: 'bar', x: { column: 'town' }, measure: { of: 'sum', column: 'amount' } }
const model = { response: 'amount', predictors: [{ column: 'id' }] }
const dashboard = [{ id: 'by-town', title: 'By town', spec }]
await api.saveDocument('analysis', {
  id: 'analysis',
  datasetId,
  name: 'Synthetic',
  steps,
  chart: spec,
  dashboard,
  model,
})
await api.saveDocument('query', { id: 'query', name: 'All orders', sql: 'FROM orders' })
await api.saveDocument('past-query', { id: 'past', sql: 'SELECT 1', ranAt: 1e12, outcome: '1 row' })
await api.saveDocument('table-name', { id: datasetId, name: 'orders' })
await api.saveDocument('flights', { ...FIRST_OPTIONS, id: datasetId, planes: null })
const output = { path: join(root, 'large.csv'), format: 'csv', codec: 'none' }
await api.saveRecipe(
  { path: join(root, 'orders.recipe.json') },
  { name: 'Synthetic', source: orders, read, steps, output },
)

const log = {
  ...newCollectSettings(),
  source: { ...newCollectSource('log'), path: write('app.log', 'one\ntwo\n') },
}
for (const [id, settings] of Object.entries({ shop: ordersIn(sources).settings, log })) {
  await api.saveFeed({ id, name: `Synthetic ${id}`, settings })
  await api.runFeed(id)
  if (id === 'log') await sleep(3000).then(() => api.stopFeed(id))
  await idle()
}

await close()
execFileSync('tar', [
  '-czf',
  resolve(process.argv[2]),
  '--exclude=reserve',
  '--owner=0',
  '--group=0',
  '-C',
  root,
  '.',
])
rmSync(root, { recursive: true })
process.exit()
