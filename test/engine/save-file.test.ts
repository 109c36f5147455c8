import { linkSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failureOf, fileOf, newFolder } from './helpers.ts'
import { start } from './service.ts'

test('saves text as UTF-8 and base 64 as its bytes, and leaves nothing else', async () => {
  const { api } = start()
  const folder = newFolder()
  const path = join(folder, 'chart')
  await api.saveFile({ path, replace: false }, { text: 'é' })
  expect([...readFileSync(path)]).toEqual([0xc3, 0xa9])
  await api.saveFile({ path, replace: true }, { base64: 'AP+A' })
  expect([...readFileSync(path)]).toEqual([0, 255, 128])
  expect(readdirSync(folder)).toEqual(['chart'])
})

test('never replaces the source of any dataset, by whatever name, nor a folder', async () => {
  const { api, open } = start()
  const sources = [fileOf('a\n1\n'), fileOf('b\n2\n')]
  for (const source of sources) await open(source)
  const link = join(newFolder(), 'link.csv')
  linkSync(sources[0], link)
  const refusal = (path) => failureOf(api.saveFile({ path, replace: true }, { text: 'chart' }))

  for (const path of [...sources, link]) expect((await refusal(path)).message).toContain('never written to')
  expect(sources.map((path) => readFileSync(path, 'utf8'))).toEqual(['a\n1\n', 'b\n2\n'])
  expect((await refusal(newFolder())).message).toContain('is a folder')
})
