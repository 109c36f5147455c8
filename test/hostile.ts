/**
 * Texts that mean something in another language, by what they would do there. Each must stay text wherever it goes.
 * They differ by more than letter case, and none has a space at an end, so all can name the columns of one table.
 */
export const HOSTILE_BY_KIND = {
  quotes: [`it's`, 'say "hi"', '"', "''", 'a`b``c', '‘curly’'],
  backslashes: ['back\\slash', 'ends in \\', "\\'", '\\\\n', '\\.', '\\x41'],
  sql: [
    `'); DROP TABLE kept; --`,
    '"; DROP TABLE kept; --',
    '`; DROP TABLE kept; --',
    '/* open',
    '$1 ? :a',
    '$$',
  ],
  wildcards: ['*', '50%_', '[a]?', 'a.b', 'a,b;c'],
  markup: [
    '<img src=x onerror=alert(1)>',
    '</script><script>alert(1)</script>',
    '<!--',
    ']]>',
    '&amp;&#60;',
    '_x0041_',
  ],
  templates: ['${env:HOME}', '${x}', '{{ 1 + 1 }}', '{a|rich} {b}', '{p:String}', "$& $' %s", '$(echo x)'],
  paths: ['../up', '..\\up', '..', '/root', 'C:\\x', '~', '--force', 'k=v', '%2F'],
  windows: ['CON', 'nul.txt', 'LPT1', 'dot.', 'a:stream'],
  lineBreaks: ['two\nlines', 'carriage\rreturn', 'both\r\nends', 'tab\tstop', 'line\u2028separator'],
  controls: ['\u001b[31mred', 'bell\u0007', 'csi\u009b31m', 'del\u007f', 'turned\u202evsc.exe'],
  properties: ['__proto__', 'constructor', 'hasOwnProperty', 'toString', '__v_skip', 'then'],
  formulas: ['=1+1', '+1+1', '-1+1', '@SUM(1)', "'=1+1", 'a;=1+1', 'a\t=1+1', 'a\n=1+1'],
  ourOwn: ['file_row_number', 'file_index', 'c0', 'source', 'position', 'select'],
}

export const HOSTILE = Object.values(HOSTILE_BY_KIND).flat()

/** Apart, since many systems have no way to hold it. */
export const WITH_NUL = 'nul\0byte'

/** Those that this computer takes as the name of a file. */
export const HOSTILE_FILE_NAMES = HOSTILE.filter((text) => !text.includes('/') && !text.startsWith('.'))

/** Every text names a column, and every column holds every text. No row repeats the names. */
export const HOSTILE_ROWS = HOSTILE.map((_, row) => HOSTILE.map((_, column) => HOSTILE.at(row - column)))

export const quotedCsv = (rows) =>
  rows.map((row) => `${row.map((text) => `"${String(text).replaceAll('"', '""')}"`)}\n`).join('')

export const HOSTILE_CSV = quotedCsv([HOSTILE, ...HOSTILE_ROWS])
/** A header cell that wraps is read as one line. */
export const HOSTILE_HEADER = HOSTILE.map((name) => name.replace(/[\r\n]+/g, ' '))

export const HOSTILE_JSON_LINES = HOSTILE_ROWS.map(
  (row) => `${JSON.stringify(Object.fromEntries(HOSTILE.map((name, place) => [name, row[place]])))}\n`,
).join('')
