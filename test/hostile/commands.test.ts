import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { printable } from '../../src/cli/terminal.ts'
import { flagsFor } from '../../src/cli/read-options.ts'
import { schedulerLines } from '../../src/engine/feeds/scheduler-lines.ts'
import { fileOf, newFolder } from '../engine/helpers.ts'
import { HOSTILE, HOSTILE_BY_KIND, quotedCsv } from '../hostile.ts'
import { python } from '../python.ts'

const BIN = join(import.meta.dirname, '../../bin/sluice.js')
const run = promisify(execFile)
const home = newFolder()
const { controls } = HOSTILE_BY_KIND
const SLOW = { timeout: 120_000 }

// The last row is set aside, so that a message quotes the file's name.
const path = fileOf(
  quotedCsv([controls, controls, controls.toReversed(), [...controls, 'x']]),
  `${controls.join('')}.csv`,
)
const READ = ['--header-rows', '1']

const IN_TERMINAL = `import os, pty
os.environ['SLUICE_HOME'] = sys.argv[1]
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[2], sys.argv[2:])
shown = b''
try:
    while piece := os.read(terminal, 65536): shown += piece
except OSError: pass
print(json.dumps(shown.decode()))`

test.each([
  ['profile', path],
  ['profile', path, '--json'],
  ['check', path, '--json'],
  ['schema', path, '--as', 'postgresql'],
  ['sql', 'FROM t', `t=${path}`],
  ['sql', 'FROM t', `t=${path}`, '--format', 'csv'],
  ['convert', path, '-o', join(newFolder(), 'out.xml')],
])('%s cannot be made to steer the terminal (%#)', SLOW, (...args) => {
  const shown = python(IN_TERMINAL, home, process.execPath, BIN, ...args, ...READ)
  expect(shown).toContain('csi\\u009b31m')
  // Sluice's own way to draw over the line of progress.
  expect(shown.replaceAll('\r\x1b[K', '').replaceAll('\r\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
})

test('another program gets the data as it is', SLOW, async () => {
  const args = [BIN, 'sql', 'FROM t LIMIT 1', `t=${path}`, '--format', 'csv', ...READ]
  const ended = await run(process.execPath, args, { env: { SLUICE_HOME: home } }).catch((error) => error)
  expect(ended).toMatchObject({ code: 3, stdout: `${controls}\n${controls}\n` })
})

test('each text is printed on one line, with nothing hidden', () => {
  for (const text of HOSTILE) expect(printable(text)).toMatch(/^[ -~‘’]+$/)
})

const wordsIn = async (line) => (await run('sh', ['-c', line], { cwd: home })).stdout.split('\0').slice(0, -1)

test('a shell takes each as one word of the flags that a notice offers', async () => {
  const columns = Object.fromEntries(HOSTILE.map((name) => [name, { missing: [name] }]))
  expect(await wordsIn(`printf '%s\\0' ${flagsFor({ columns })}`)).toEqual(
    HOSTILE.flatMap((text) => ['--missing', `${text}=${text}`]),
  )
})

test('cron and its shell take each as one word', async () => {
  const words = HOSTILE.filter((text) => !/[\r\n]/.test(text))
  const { cron } = schedulerLines('feed', '0 0 * * *', ['printf', '%s\\0', ...words])
  const command = cron.slice('0 0 * * * '.length)
  // Cron ends the command at a bare percent sign, and drops the backslash before any other.
  expect(command).not.toMatch(/(?<!\\)%/)
  expect(await wordsIn(command.replaceAll('\\%', '%'))).toEqual(words)
  expect(() => schedulerLines('feed', '0 0 * * *', ['two\nlines'])).toThrow('line break')
})
