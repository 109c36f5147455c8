import { execFileSync } from 'node:child_process'
import { Command } from 'commander'
import { expect, test } from 'vitest'
import { addReadOptions, flagsFor, readOptionsOf } from '../../src/cli/read-options.ts'

function optionsOf(words) {
  const command = addReadOptions(new Command().exitOverride().configureOutput({ writeErr() {} }))
  return readOptionsOf(command.parse(words, { from: 'user' }).opts())
}

test('the flags for some options give those options, through a shell', () => {
  const options = {
    delimiter: '\t',
    quote: '',
    headerRows: 0,
    names: ["it's", 'a, "b"', 'when'],
    fileColumn: true,
    fileDateColumn: true,
    metadataOnly: true,
    columns: {
      when: { dateFormat: '%d/%b/%Y:%T %z', timeZone: 'Europe/Paris', misfits: 'set-aside' },
      price: { readAs: 'float', decimalMark: ',', missing: ['-', 'x=y'], misfits: 'set-aside' },
      "it's": { leaveOut: true },
    },
  }
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${flagsFor(options)}`], { encoding: 'utf8' })
  expect(optionsOf(words.split('\n').slice(0, -1))).toEqual(options)
})

test('a switch that is off has no flag', () => {
  expect(flagsFor({ fileColumn: false, columns: { a: { leaveOut: false, timeZone: undefined } } })).toBe('')
})

test.each([
  ['--names', 'a,,b'],
  ['--date-format', '%Y'],
  ['--time-zone', 't='],
])('%s %s is refused', (...words) => {
  expect(() => optionsOf(words)).toThrow(/It (must|needs)/)
})
