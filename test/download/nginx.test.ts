import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { dumpJobs } from '../../src/engine/download/manifest.ts'
import { Workspace } from '../../src/engine/workspace/workspace.ts'
import { digest, digests, feedOf, messagesOf } from './feed.ts'
import { bytesOf, dumpStatus, startNginx } from './servers.ts'

const nginx = await startNginx()
afterAll(() => nginx.stop())
const MB = 1_000_000

function catalogued({ home, folder }) {
  const workspace = new Workspace(home)
  const { paths } = workspace.stores.table.index(folder)
  workspace.close()
  return paths.toSorted()
}

function own({ folder }, name, body) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), body)
}

describe('a list', () => {
  test('lands in a store as it was served, and a second run takes only what is new or changed', async () => {
    // nginx would compress these if it were allowed to.
    const files = { '08.csv': 'a,b\n'.repeat(5000), '09.csv': '', '10.csv': bytesOf('10', 3 * MB) }
    for (const [name, body] of Object.entries(files)) nginx.put(`list/${name}`, body)
    const feed = feedOf([`${nginx.url}/list/{08..11}.csv`], { skipMissing: true })
    expect(await feed.run()).toMatchObject({
      counts: { files: 3, bytes: 3 * MB + 20_000 },
      summary: 'Downloaded 3 files (3.0 MB); 1 not on the server.',
    })
    expect(feed.files()).toEqual(digests(files))
    expect(catalogued(feed)).toEqual(Object.keys(files))

    files['08.csv'] = nginx.put('list/08.csv', 'c,d\n'.repeat(5000))
    files['11.csv'] = nginx.put('list/11.csv', 'new\n')
    utimesSync(join(feed.folder, '10.csv'), 1, 1)
    const second = await feed.run()
    expect(second.summary).toBe('Downloaded 2 files (20.0 kB); 2 up to date.')
    expect(messagesOf(second)).toBe('08.csv: Changed on the server, so the earlier download was replaced.')
    expect(feed.files()).toEqual(digests(files))
    expect(nginx.fetches('list/10.csv')).toHaveLength(1)
    expect(catalogued(feed)).toHaveLength(4)

    rmSync(feed.folder, { recursive: true })
    expect((await feed.run()).counts.files).toBe(4)
  })

  test('goes on past a file that fails, and names it', async () => {
    for (const name of ['1', '3']) nginx.put(`gap/${name}/a.csv`, name)
    const feed = feedOf([`${nginx.url}/gap/{1..3}/a.csv`], { atOnce: 1 })
    const outcome = await feed.run()
    expect(outcome).toMatchObject({
      counts: { files: 2, setAside: 1 },
      summary: expect.stringContaining('1 failed: 2/a.csv.'),
    })
    expect(messagesOf(outcome)).toMatch(/^2\/a.csv: .* answered 404 Not Found/)
    expect(feed.files()).toEqual(digests({ '1/a.csv': '1', '3/a.csv': '3' }))
    await expect(feedOf([`${nginx.url}/gap/{7..9}.csv`]).run()).rejects.toThrow('All 3 files failed.')
  })

  test("never replaces a user's own file, an edited download or a link", async () => {
    for (const name of ['edited', 'link', 'longer', 'same', 'twin']) nginx.put(`own/${name}`, 'theirs')
    const feed = feedOf([`${nginx.url}/own/{edited,link,longer,same,twin}`])
    const mine = { longer: 'my own text', same: 'theirs', twin: 'my own' }
    for (const [name, body] of Object.entries(mine)) own(feed, name, body)
    symlinkSync(join(feed.base, 'outside'), join(feed.folder, 'link'))
    const first = await feed.run()
    expect(first.summary).toMatch(/1 file .* 1 up to date; 3 failed: link, longer, twin\.$/)
    expect(messagesOf(first)).toContain('twin is there already, and is another file')

    own(feed, 'edited', 'EDITED')
    nginx.put('own/edited', 'newer!')
    expect(messagesOf(await feed.run())).toContain('edited has been changed since it was downloaded')
    expect(feed.files()).toEqual(digests({ ...mine, edited: 'EDITED' }))
    expect(existsSync(join(feed.base, 'outside'))).toBe(false)
    expect(nginx.fetches('own/same')).toHaveLength(1)
  })

  test('keeps a file that the user puts there during the download, and one of another feed', async () => {
    nginx.put('race/a', bytesOf('race', 100_000))
    nginx.put('race/other/a', 'other')
    const feed = feedOf([`${nginx.url}/race/a`])
    await expect(feed.run({}, { report: () => feed.files().a || own(feed, 'a', 'mine') })).rejects.toThrow(
      'left as it is',
    )
    expect(feed.files()).toEqual({ a: digest('mine') })
    rmSync(join(feed.folder, 'a'))
    expect((await feed.run()).counts).toEqual({ files: 1, bytes: 1 })
    await expect(feedOf([`${nginx.url}/race/other/a`], { folder: feed.folder }).run()).rejects.toThrow(
      'left as it is',
    )
    expect(feed.files()).toEqual({ a: digest(bytesOf('race', 100_000)) })
  })

  test('is previewed and tested without a trace', async () => {
    for (const name of [1, 2, 3]) nginx.put(`look/${name}`, 'x'.repeat(name * 1000))
    const feed = feedOf([`${nginx.url}/look/{1..4}?signature=abc`])
    expect((await feed.test()).join(' ')).toMatch(
      /names 4 files\. .* offers 1 \(1.0 kB\), without TLS\. .* will be made/,
    )
    expect(messagesOf(await feed.preview())).toMatch(/^3 files to fetch \(6.0 kB\)/)
    expect(existsSync(feed.folder)).toBe(false)
    await feed.run()
    nginx.put('look/2', 'y')
    rmSync(join(feed.folder, '3'))
    expect((await feed.preview()).rows).toEqual([
      ['1', '1.0 kB', '1000', 'Up to date', `${nginx.url}/look/1`],
      ['2', '1 B', '1', 'Changed', `${nginx.url}/look/2`],
      ['3', '3.0 kB', '3000', 'New', `${nginx.url}/look/3`],
      ['4', null, null, 'Not on the server', `${nginx.url}/look/4`],
    ])
    const long = await feedOf([`${nginx.url}/look/{1..5000}`]).preview()
    expect([long.rows.length, long.notices.length]).toEqual([200, 3])
  })

  test('is refused before it starts if the drive lacks the room', async () => {
    nginx.put('room/a', 'text')
    const feed = feedOf([`${nginx.url}/room/a`], { keepFreeGB: 1e9 })
    expect(messagesOf(await feed.preview())).toContain('4 B more is needed')
    await expect(feed.run()).rejects.toMatchObject({ failure: { kind: 'disk' } })
    expect(nginx.fetches('room/a')).toEqual([])
  })
})

describe('a stopped download', () => {
  async function stopped(way, name) {
    const body = nginx.put(name, bytesOf(name, 2.5 * MB))
    const feed = feedOf([`${nginx.url}/${way}/${name}`])
    await feed.stopAfter(200_000)
    expect([feed.files(), catalogued(feed)]).toEqual([{}, []])
    const [kept] = feed.parts()
    expect(kept).toBeGreaterThanOrEqual(200_000)
    return { feed, body, kept }
  }

  test.concurrent('goes on from its last byte', async () => {
    const { feed, body, kept } = await stopped('slow', 'resumed')
    expect((await feed.run()).counts.bytes).toBe(body.length - kept)
    expect([feed.files(), feed.parts()]).toEqual([{ resumed: digest(body) }, []])
    expect(nginx.fetches('resumed')).toContainEqual({
      path: '/slow/resumed',
      status: 206,
      bytes: body.length - kept,
    })
  })

  test.concurrent('starts over if the file has changed', async () => {
    const { feed, body } = await stopped('slow', 'changed')
    const newer = nginx.put('changed', bytesOf('newer', body.length))
    await feed.run()
    expect(feed.files()).toEqual({ changed: digest(newer) })
  })

  test.concurrent('starts over if the server ignores ranges', async () => {
    const { feed, body } = await stopped('no-ranges', 'whole')
    expect((await feed.run()).counts.bytes).toBe(body.length)
    expect(feed.files()).toEqual({ whole: digest(body) })
  })

  test.concurrent('is cleared once the feed no longer lists it', async () => {
    const { feed } = await stopped('slow', 'stray')
    nginx.put('instead', 'text')
    await feed.run({ source: { from: 'list', urls: [`${nginx.url}/instead`] } })
    expect(feed.parts()).toEqual([])
  })
})

test('sluice run, killed again and again, shows only whole files and resumes the others', async () => {
  const files = Object.fromEntries(
    [1, 2, 3, 4].map((name) => [name, nginx.put(`kill/${name}`, bytesOf(`${name}`, 3 * MB))]),
  )
  const feed = feedOf([`${nginx.url}/slow/kill/{1..4}`])
  const recipe = join(feed.base, 'feed.json')
  writeFileSync(
    recipe,
    JSON.stringify({ format: 'sluice-recipe', version: 1, feed: { settings: feed.settings } }),
  )
  const command = [join(import.meta.dirname, '../../bin/sluice.js'), 'run', recipe]
  const start = () => spawn(process.execPath, command, { env: { SLUICE_HOME: feed.home }, stdio: 'ignore' })
  const held = () =>
    feed.parts().reduce((sum, size) => sum + size, 0) + Object.keys(feed.files()).length * 3 * MB
  for (const goal of [0.1, 2.5, 5.9, 7]) {
    const child = start()
    const closed = once(child, 'close')
    await vi
      .waitUntil(() => held() >= goal * MB, { timeout: 60_000, interval: 10 })
      .finally(() => child.kill('SIGKILL'))
    await closed
    expect(digests(files)).toMatchObject(feed.files())
  }
  expect(await once(start(), 'close')).toEqual([0, null])
  expect([feed.files(), feed.parts()]).toEqual([digests(files), []])
  expect(nginx.fetches('kill/1').filter(({ status }) => status === 200)).toHaveLength(1)
  expect(catalogued(feed)).toEqual(['1', '2', '3', '4'])
})

describe('TLS', () => {
  const body = nginx.put('tls/a', bytesOf('tls', MB))
  const { caFile } = nginx
  const allowedHosts = [nginx.url, nginx.tlsUrl].map((url) => new URL(url).host)

  test('is verified, whatever the environment says', async () => {
    const feed = feedOf([`${nginx.tlsUrl}/tls/a`])
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0')
    await expect(feed.run().finally(vi.unstubAllEnvs)).rejects.toThrow('is not trusted')
    expect((await feed.test({ caFile })).join(' ')).toContain('over verified TLS')
    await feed.run({ caFile })
    expect(feed.files()).toEqual({ a: digest(body) })
  })

  test('needs a certificate for the very name', async () => {
    const feed = feedOf([`${nginx.misnamedUrl}/tls/a`], { caFile })
    await expect(feed.run()).rejects.toThrow(/not trusted: Hostname\/IP does not match/)
  })

  test('may be redirected to, and never away from', async () => {
    const up = feedOf([`${nginx.url}/to-https/tls/a`], { caFile, allowedHosts })
    expect((await up.run()).counts.files).toBe(1)
    const down = feedOf([`${nginx.tlsUrl}/to-http/tls/a`], { caFile, allowedHosts })
    await expect(down.run()).rejects.toThrow('from https down to http')
  })

  test('is told from plain http', async () => {
    await expect(feedOf([`${nginx.url.replace('http', 'https')}/tls/a`]).run()).rejects.toThrow(
      'cannot be read',
    )
  })
})

describe('a Wikimedia dump', () => {
  const articles = {
    'w-articles1.xml.bz2': bytesOf('one', 2 * MB),
    'w-articles2.xml.bz2': bytesOf('two', 1000),
  }
  const pages = { 'w-page.sql.gz': bytesOf('page', 500) }

  function publish(date, jobs, change?, mirror = '') {
    const status = dumpStatus(`/w/${date}`, jobs)
    change?.(status.jobs)
    for (const files of Object.values(jobs).filter((job) => typeof job !== 'string'))
      for (const [name, body] of Object.entries(files)) nginx.put(`${mirror}/w/${date}/${name}`, body)
    nginx.put(`${mirror}/w/${date}/dumpstatus.json`, JSON.stringify(status))
    return { from: 'wikimedia', url: `${nginx.url}${mirror}/w/${date}`, jobs: Object.keys(jobs) }
  }

  test('lists its jobs, and each run takes those that are done by then', async () => {
    const source = publish('01', { pagetable: 'in-progress', articlesdump: articles, history: 'waiting' })
    expect(await dumpJobs(source.url, {})).toMatchObject([
      { name: 'articlesdump', status: 'done', files: 2, bytes: 2 * MB + 1000 },
      { name: 'history', status: 'waiting', files: 0 },
      { name: 'pagetable', status: 'in-progress', files: 0 },
    ])
    const feed = feedOf({ ...source, jobs: ['articlesdump', 'pagetable'] })
    expect((await feed.preview()).rows.map((row) => row[2])).toEqual(['2000000', '1000'])
    const first = await feed.run()
    expect(first.counts).toMatchObject({ files: 2, setAside: 1 })
    expect(messagesOf(first)).toContain('The job pagetable is not done (in-progress)')

    publish('01', { pagetable: pages, articlesdump: articles })
    expect(await feed.run()).toMatchObject({ counts: { files: 1, bytes: 500 }, notices: [] })
    expect(feed.files()).toEqual(digests({ ...articles, ...pages }))
    expect(nginx.fetches('01/w-articles')).toHaveLength(2)
  })

  test('comes from a mirror that keeps it in a folder, narrowed by name', async () => {
    const feed = feedOf({ ...publish('02', { articles }, undefined, '/mirror/dumps'), only: '*2.xml.*' })
    await feed.run()
    expect(Object.keys(feed.files())).toEqual(['w-articles2.xml.bz2'])
  })

  test.concurrent.each([
    ['sha1', '0'.repeat(40), 'Its SHA-1 is', 2],
    ['md5', '0'.repeat(32), 'Its MD5 is', 2],
    ['size', 501, '500 bytes where 501 were promised', 1],
  ])('keeps no file with a wrong %s', async (key, value, words, tries) => {
    const feed = feedOf(
      publish(key, { articles, pages }, (jobs) => (jobs.pages.files['w-page.sql.gz'][key] = value)),
    )
    expect(messagesOf(await feed.run())).toContain(words)
    expect([feed.files(), feed.parts()]).toEqual([digests(articles), []])
    expect(nginx.fetches(`${key}/w-page`)).toHaveLength(tries)
  })

  test('knows by its hashes a file that is there, and one that is not its own', async () => {
    const feed = feedOf(publish('03', { articles }))
    own(feed, 'w-articles1.xml.bz2', articles['w-articles1.xml.bz2'])
    own(feed, 'w-articles2.xml.bz2', 'x'.repeat(1000))
    const { ino } = statSync(join(feed.folder, 'w-articles1.xml.bz2'))
    expect((await feed.run()).summary).toBe(
      'Downloaded no file; 1 up to date; 1 failed: w-articles2.xml.bz2.',
    )
    expect(statSync(join(feed.folder, 'w-articles1.xml.bz2')).ino).toBe(ino)
    expect(readFileSync(join(feed.folder, 'w-articles2.xml.bz2'), 'utf8')).toBe('x'.repeat(1000))
    expect(nginx.fetches('03/w-articles')).toEqual([])
  })

  test('refuses entries that lead out of the folder or to another host', async () => {
    const elsewhere = new URL(nginx.tlsUrl).host
    const source = publish('04', { pages }, ({ pages: { files } }) => {
      const entry = files['w-page.sql.gz']
      Object.assign(files, {
        '../escaped': entry,
        far: { ...entry, url: nginx.tlsUrl + entry.url },
        bare: {},
      })
    })
    const feed = feedOf(source, { caFile: nginx.caFile })
    const messages = messagesOf(await feed.run())
    expect(messages).toContain('it could lead out of the folder')
    expect(messages).toContain(
      `far: The manifest leads to ${elsewhere}, a host that this feed does not name.`,
    )
    expect(messages).toContain('bare: The manifest gives no URL')
    expect([feed.files(), existsSync(join(feed.base, 'escaped'))]).toEqual([digests(pages), false])
    await feed.run({ allowedHosts: [elsewhere] })
    expect(Object.keys(feed.files())).toContain('far')
  })

  test('is refused for names that collide, an unknown job, a lack of room or a wrong address', async () => {
    const source = publish('05', { a: { 'x.gz': 'one' }, b: { 'X.gz': 'two' }, huge: pages }, (jobs) => {
      jobs.huge.files['w-page.sql.gz'].size = 1e15
    })
    const run = (change) => feedOf({ ...source, ...change }).run()
    await expect(run({ jobs: ['a', 'b'] })).rejects.toThrow('would both take the name x.gz')
    await expect(run({ jobs: ['constructor'] })).rejects.toMatchObject({
      failure: { advice: 'It has a, b, huge.' },
    })
    await expect(run({ jobs: ['a', 'huge'] })).rejects.toThrow('1000.0 TB more is needed')
    await expect(run({ only: '*.7z' })).rejects.toThrow('no file that matches *.7z')
    expect(nginx.fetches('05/x.gz')).toEqual([])
    nginx.put('page.json', '<html>')
    nginx.put('other.json', '{"jobs": {"a": {"status": 1}}}')
    await expect(run({ url: `${nginx.url}/page.json` })).rejects.toThrow('is not JSON')
    await expect(run({ url: `${nginx.url}/other.json` })).rejects.toThrow('at jobs.a.status')
    await expect(run({ url: `${nginx.url}/w/latest/` })).rejects.toThrow(/latest\/dumpstatus.json: .* 404/)
  })
})
