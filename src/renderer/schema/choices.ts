type Choices = [value: string, name: string][]

export const DELIMITERS: Choices = [
  [',', 'Comma'],
  [';', 'Semicolon'],
  ['\t', 'Tab'],
  ['|', 'Pipe'],
  [' ', 'Space'],
  ['\x01', 'Control-A (Hive)'],
]

export const QUOTES: Choices = [
  ['"', 'Double quote'],
  ["'", 'Single quote'],
  ['', 'None'],
]

/** The record paths that name no key. */
export const JSON_PATHS = new Map([
  ['.', 'Each top value'],
  ['[]', 'Items of the array'],
])

export const ENCODINGS: Choices = [
  ['utf-8', 'UTF-8'],
  ['utf-16le', 'UTF-16 LE'],
  ['utf-16be', 'UTF-16 BE'],
  ['windows-1252', 'Windows-1252 (Western)'],
  ['windows-1250', 'Windows-1250 (Central European)'],
  ['windows-1251', 'Windows-1251 (Cyrillic)'],
  ['iso-8859-15', 'ISO 8859-15 (Western)'],
  ['macintosh', 'Mac Roman'],
  ['shift_jis', 'Shift JIS (Japanese)'],
  ['gb18030', 'GB 18030 (Chinese)'],
  ['big5', 'Big5 (Chinese)'],
  ['euc-kr', 'EUC-KR (Korean)'],
]

export const DATE_FORMATS: Choices = [
  ['', 'Automatic'],
  ...[
    '%Y-%m-%d',
    '%Y-%m-%d %H:%M:%S',
    '%Y%m%d',
    '%Y%m%d%H%M%S',
    '%d/%m/%Y',
    '%m/%d/%Y',
    '%d.%m.%Y %H:%M',
    '%d/%b/%Y:%H:%M:%S',
  ].map((format): Choices[number] => [format, format]),
]

export const timeZones = (): Choices => [
  ['', 'None, as written'],
  ...[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone): Choices[number] => [
    zone,
    zone,
  ]),
]
