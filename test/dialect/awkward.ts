// Synthetic values on which two SQL engines tend to differ, and expressions that between them use every row of the dialect.
import { join } from 'node:path'
import { quoteText } from '../../src/engine/query/sql.ts'
import { database, newFolder, readSources } from '../engine/helpers.ts'

const texts = (...values) => values.map(quoteText)
const COLUMNS = {
  i: ['BIGINT', '0', '1', '-1', '7', '-7', '12', '2359', '-2500', '2147483648', '15', '3'],
  big: ['BIGINT', '9223372036854775807', '-9223372036854775807', '9007199254740993', '0', '-1', '5'],
  n: ['INTEGER', '1', '2', '-3', '5', '-1', '12', '31'],
  u: ['UBIGINT', '18446744073709551615', '9223372036854775808', '0', '1', '12345678901234567891'],
  tiny: ['UTINYINT', '0', '255', '7'],
  d: [
    'DOUBLE',
    ...texts(
      '0',
      '-0',
      'nan',
      'inf',
      '-inf',
      '0.1',
      '2.5',
      '-2.5',
      '3.5',
      '0.49999999999999994',
      '1e15',
      '1e16',
      '2e23',
      '1e-4',
      '1.5e-5',
      '5e-324',
      '1.7976931348623157e308',
      '0.30000000000000004',
      '123456789.125',
      '-1e-7',
      '1e21',
      '1.005',
      '9223372036854775808',
    ),
  ],
  e: ['DOUBLE', ...texts('0', '1', '-1', '2', '0.5', '-0', 'nan', '-3.25', 'inf')],
  f: ['FLOAT', ...texts('1.1', '-0.3', '16777216', '3.4e38', '1e-45', 'nan', '0.001', '1234567.9')],
  m: ['DECIMAL(10,2)', '0', '1.5', '-1.5', '2.5', '-0.05', '12345678.99', '1.10'],
  wide: ['DECIMAL(38,10)', ...texts('1234567890123456789012345.0123456789', '-0.0000000001', '0', '2.5')],
  share: ['DECIMAL(2,2)', '0.5', '-0.05', '0'],
  b: ['BOOLEAN', 'true', 'false'],
  s: [
    'VARCHAR',
    ...texts(
      '',
      'abc',
      'a,b,,c',
      ' a b\u00a0',
      '\tx\n',
      'Straße',
      'ΟΔΟΣ',
      'İi',
      'ᾀŉﬁ',
      '😀é',
      'a\\b',
      "o'clock",
      '${x}',
      '50%_',
      'ABC\r\n',
      'a\0b',
      '\ufffd',
      'abbc 12',
      '"q"\x1f\x7f',
      'x\vy',
      'éa',
    ),
  ],
  t: ['VARCHAR', ...texts('', 'a', 'b', ',', '\\', '%', 'a%', '_b_', '😀_', 'a\\%', 'é')],
  number: [
    'VARCHAR',
    ...texts(
      '12',
      ' -7 ',
      '+3',
      '2.5',
      '-2.5',
      '.5',
      '1.',
      '007',
      '',
      'None',
      '.',
      '1.2.3',
      '2020-01-01',
      '1,5',
      '1d',
      '99999999999999999999',
      'NaN',
      '-Infinity',
      'inf',
      'true',
      'T',
      'no',
      '1',
      '0',
      ' true',
      '-',
      '+',
      '١',
    ),
  ],
  when: [
    'VARCHAR',
    ...texts(
      '2020-02-29',
      '2021-02-29',
      '0001-01-01',
      '2020-01-02 03:04:05',
      '2020-01-02T03:04:05.1234567',
      '2010-13-45T99:00:00',
      'soon',
      '2020',
      '',
    ),
  ],
  day: [
    'DATE',
    ...texts(
      '2020-02-29',
      '2021-01-03',
      '1969-12-31',
      '1582-10-10',
      '0001-01-01',
      '9999-12-31',
      '2024-12-30',
      '2019-01-31',
      '0044-03-15 (BC)',
      '12345-06-07',
    ),
  ],
  ts: [
    'TIMESTAMP',
    ...texts(
      '2020-03-08 02:30:00',
      '1969-12-31 23:59:59.9995',
      '1500-06-01 12:00:00.000001',
      '2021-12-31 23:59:59.5',
      '1970-01-01',
      '2016-01-31 13:04:05.12',
    ),
  ],
  z: [
    'TIMESTAMPTZ',
    ...texts(
      '2020-11-01 05:30:00+00',
      '2020-11-01 06:30:00+00',
      '1969-07-20 20:17:40.25+00',
      '2050-07-01 00:00:00+00',
      '2021-03-28 01:00:00+00',
    ),
  ],
  ns: [
    'TIMESTAMP_NS',
    ...texts(
      '2020-01-01 00:00:00.123456789',
      '1969-12-31 23:59:59.999999999',
      '1970-01-01 00:00:00.0000005',
      '2262-01-01',
    ),
  ],
  clock: ['TIME', ...texts('00:00:00', '23:59:59.999999', '12:30:00.5')],
  bytes: ['BLOB', ...texts('', 'a\\x00\\xFF\\x5C\\x22 ~')],
  tags: [
    'VARCHAR[]',
    '[]',
    "['a']",
    "['b', 'a', 'b']",
    "['a', NULL]",
    '[NULL]',
    `['q"\\', '😀']`,
    "['a', 'b']",
  ],
  counts: ['BIGINT[]', '[]', '[1, 2, 3]', '[1, NULL]', '[1, 2]', '[9007199254740993]'],
  record: [
    'STRUCT("x.y" BIGINT, "Na`me" VARCHAR, "at" TIMESTAMP, r DOUBLE)',
    "(1, 'a', '2020-01-01', 1e21)",
    '(NULL, NULL, NULL, NULL)',
    "(1, NULL, NULL, 'nan')",
  ],
  pairs: ['MAP(VARCHAR, BIGINT)', 'MAP {}', "MAP {'b': 1, 'a': NULL}", "MAP {'a': 2}"],
  nothing: ['"NULL"'],
}
const ROWS = 240

/** A table of this query's rows, as a Parquet file that is opened gives it. */
export async function tableOfQuery(query) {
  const path = join(newFolder(), 'table.parquet')
  await database.copy(query, path)
  return readSources([{ path }])
}

/** The columns have cycles of different lengths, so that many pairs of values meet. */
export function awkwardTable() {
  const columns = Object.entries(COLUMNS).map(([name, [type, ...values]], place) => {
    if (values.length === 0) return `NULL AS "${name}"`
    const all = [...values, 'NULL'].map((value) => `CAST(${value} AS ${type})`)
    return `[${all}][1 + (id + id // ${all.length} * ${place}) % ${all.length}] AS "${name}"`
  })
  return tableOfQuery(`SELECT id, ${columns} FROM range(${ROWS}) AS ids(id)`)
}

export const NAMES = ['id', ...Object.keys(COLUMNS)]
const each = (names, make) => names.split(' ').flatMap(make)
const list = (text) => text.split(/;\s+/).map((piece) => piece.trim())
const PATTERNS = String.raw`b*; ^; $; ^a|c$; (?m)^|x$; .; (?s).$; \s+; \S\b; \w+; [^\W\d]; [[:alpha:]&&]; []a-]; [a[b]; (?i)SS|σ; (?i:a)B?; \pL+; \p{Greek}; \PZ\x{1F600}?; (a)|(b); (?P<n>b{1,2}?); a{,2}; \\|\$\{; \d*$; (?:a|ab)(c|bc)?`

/** Each must give DuckDB's value to the last bit. */
export const EXACT = [
  ...NAMES.map((name) => `"${name}"`),
  ...each('i big u tiny d f m wide share b s day ts z ns clock bytes nothing', (name) => [
    `${name}::VARCHAR`,
    `to_json([${name}])::VARCHAR`,
  ]),
  ...each('tags counts record pairs', (name) => `to_json(${name})::VARCHAR`),
  ...list(String.raw`
    i + n; i - n; i * n; -i; +i; i / n; i // n; i % n; u // 7; u % 10; big::HUGEINT * 1000; tiny + tiny::INTEGER; abs(i); sign(i);
    d + e; d - e; d * e; d / e; d % e; d // 2; -d; f * f; f + 1; abs(d); sign(d); pow(e, n); pow(e, e * 1e400); sqrt(d);
    floor(d); ceil(d); trunc(d); round(d); round(d, 2); round(d, -1); floor(f); isnan(d); isinf(d); isfinite(d); pi();
    m + i; m * share; m * 1.5; m / 3; m % 1; wide + m; wide * 2; floor(m); ceil(m); trunc(m); round(m); round(m, 1); round(i, -1); round(i);
    i & n; i | n; xor(i, n); u & 63; xor(u, 9223372036854775809::UBIGINT); hash(coalesce(u, 0)); bin(i);
    CASE WHEN id < 0 THEN error('no') END; least(d, e); greatest(i, n, NULL); greatest(s, t); least(day, DATE '2000-01-01');
    d = e; d < e; d >= 'nan'; i != n; i <= 1.5; s < t; s > '😀'; u > big; day < ts; ts < z; ns > TIMESTAMP '1970-01-01'; i IS DISTINCT FROM n;
    i IS NOT DISTINCT FROM n; counts < [1, 2]; tags = ['a', NULL]; i IN (1, 7, NULL); s NOT IN ('abc', ''); d IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 'nan');
    i BETWEEN -1 AND n; b AND i > 0; b OR i > 0; NOT b; b IS NOT TRUE; s IS NULL; coalesce(nothing, i, 0); nullif(d, 'nan'); if(b, m, i);
    i::BOOLEAN; d::BOOLEAN; b::INTEGER; b::DOUBLE; TRY_CAST(i AS TINYINT); TRY_CAST(i AS UBIGINT); TRY_CAST(u AS BIGINT); big::DOUBLE; m::DOUBLE; m::INTEGER;
    TRY_CAST(m AS DECIMAL(3, 1)); TRY_CAST(d AS BIGINT); TRY_CAST(d AS INTEGER); TRY_CAST(d AS FLOAT); f::DOUBLE; f::VARCHAR::DOUBLE; d::VARCHAR::DOUBLE;
    day::TIMESTAMP; ts::DATE; z::DATE; z::TIMESTAMP; ts::TIMESTAMPTZ; ns::TIMESTAMP; ts::TIME; TRY_CAST(z::TIMESTAMP AS TIMESTAMP_NS); counts::VARCHAR[]; nothing::DATE;
    TRY_CAST(number AS BIGINT); TRY_CAST(number AS DOUBLE); TRY_CAST(number AS DECIMAL(5, 0)); TRY_CAST(number AS BOOLEAN); i::VARCHAR::INT8;
    TRY_CAST("when" AS TIMESTAMP); TRY_CAST("when" AS TIMESTAMPTZ); TRY_CAST(left("when", 10) || 'x' AS BOOLEAN); TRY_CAST(left(trim("when"), 10) AS DATE); TRY_CAST(z::VARCHAR AS TIMESTAMPTZ);
    s || t; s || i; concat(s, t, i); concat_ws(t, s, 'x', s); length(s); strlen(s); octet_length(bytes); lower(s); upper(s); contains(s, t);
    starts_with(s, t); ends_with(s, t); instr(s, t); replace(s, t, '$1\'); left(s, n); right(s, n); substr(s, 2); substr(s, 2, 2); substr(s, abs(n), n); substr(s, -2); substr(s, 0, 2);
    repeat(t, n); lpad(s, n, 'é-'); rpad(s, n, '0'); trim(s); ltrim(s); rtrim(s); trim(s, 'ac'); ltrim(s, t); rtrim(s, t); chr(233); md5(s); sha256(s);
    s LIKE t; s NOT LIKE 'a\b'; s ILIKE t; s NOT ILIKE 'οδοσ'; s LIKE '_é'; string_split(s, ','); string_split(s, '\'); split_part(s, ',', 2); s = '${'${x}'}'; s = 'a\b';
    regexp_replace(s, '(a)(b)?', '\2\\$1\01'); regexp_matches(s, 'abc', 'i'); regexp_extract(s, '(x)?(b+)', 1); regexp_extract(s, '(x)?(b+)', 2);
    isinf(day); isfinite(ts); isinf(ns); isinf(CASE WHEN b THEN TIMESTAMP 'infinity' ELSE ts END); year(CASE WHEN b THEN DATE 'infinity' ELSE day END);
    CASE WHEN b THEN TIMESTAMP '-infinity' ELSE ts END::VARCHAR; hour(clock); minute(clock); second(clock); epoch(clock); epoch_us(clock); epoch_ns(ns); epoch_ns(z);
    make_timestamp(i * 1000001); make_timestamptz(i); epoch_ms(i); to_timestamp(i / 4); make_date(2000 + n, 2, 28); try(make_date(i, n, n + 26)); make_time(abs(n) % 24, abs(n), 1.5);
    day + n; day - n; day - DATE '1970-01-01'; ts + INTERVAL 25 HOUR; day + INTERVAL '1 month 1 day'; z - INTERVAL 1 YEAR; timezone('america/new_york', z); timezone('Asia/Kolkata', z);
    strftime(ts, '%Y-%m-%d''T%H:%M:%S.%f %j %a %B %I%p %%'); strftime(day, '%-d/%-m/%Y');
    [i, n]; {'a b': i, c: s}; record."x.y"; record['na${'`'}me']; tags[n]; counts[0]; tags[2:]; counts[:2]; s[2:3]; len(tags); cardinality(pairs); list_contains(tags, t);
    len(list_distinct(tags)); array_to_string(tags, '|'); range(n); map_entries(pairs); map_keys(pairs); map_values(pairs); pairs['a']`),
  ...each(
    'year quarter month dayofyear day week isoyear isodow dayofweek dayname monthname last_day hour minute second epoch epoch_us epoch_ms',
    (name) => each('day ts z', (time) => `${name}(${time})`),
  ),
  ...each('second hour day week month quarter year', (unit) => [
    `date_trunc('${unit}', ts)`,
    `date_trunc('${unit}', day)`,
  ]),
  ...each('minute day month year', (unit) => `date_diff('${unit}', ts, day)`),
  ...list(PATTERNS).flatMap((pattern) => [
    `regexp_replace(s, ${quoteText(pattern)}, '<\\0>', 'g')`,
    `regexp_full_match(s, ${quoteText(pattern)})::VARCHAR || regexp_extract(s, ${quoteText(pattern)})`,
  ]),
]

/** Libraries of mathematics differ in the last digit. */
export const CLOSE = [
  ...each('exp ln log log2 atan radians degrees', (name) => `${name}(e)`),
  ...each('sin cos tan asin acos', (name) => `${name}(n / 31)`),
  ...list('pow(m, 0.5); wide::DOUBLE; u::DOUBLE'),
]

/** For the groups of `b`. */
export const AGGREGATED = list(`
  count(*); count(s); count(DISTINCT d); count(DISTINCT tags); count(*) FILTER (i > 0); count_if(i > 0); count_if(nothing::BOOLEAN); sum(big); sum(u); sum(n); sum(i > 0); sum(wide);
  avg(i); avg(m); sum(n / 7); fsum(n / 7); avg(n / 7); favg(n / 7); stddev_samp(i); var_pop(n); bool_or(i > 7); approx_count_distinct(b);
  min(d); max(d); min(s); max(s); max(ns); min(counts); max(tags); arg_min(id, (n, id)); any_value(b);
  first(s ORDER BY id); last(s ORDER BY n, id); first(i ORDER BY s DESC NULLS LAST, id) FILTER (i IS NOT NULL);
  list(s ORDER BY n DESC, id); list(i ORDER BY id) FILTER (id < 0); median(i); quantile_cont(i, [0.1, 0.99])`)

/** With what the refusal must name. */
export const REFUSED = [
  ['levenshtein(s, t)', 'levenshtein(VARCHAR, VARCHAR)'],
  ['reverse(s)', 'reverse(VARCHAR)'],
  ['hash(s)', 'hash'],
  ['ts - ts', 'TIMESTAMP - TIMESTAMP'],
  ['d::DECIMAL(9, 2)', 'a cast from DOUBLE to DECIMAL(9,2)'],
  ['tags::VARCHAR', 'the text of VARCHAR[]'],
  ['s::UUID', 'values of type UUID'],
  ['regexp_matches(s, t)', 'regexp_matches(VARCHAR, VARCHAR)'],
  ["regexp_matches(s, '(a*)*')", 'a repeat of what may be empty'],
  ["regexp_matches(s, '(?U)a+')", 'the flag U'],
  ["regexp_matches(s, '\\Qa\\E')", '\\Q'],
  ["strftime(ts, '%U')", "strftime(TIMESTAMP, '%U')"],
  ["timezone('Europe/Oslo', ts)", "timezone('Europe/Oslo', TIMESTAMP)"],
  ['list_transform(counts, lambda x: x + 1)', 'list_transform'],
  ['list_distinct(tags)', 'list_distinct'],
  ['pairs = pairs', 'comparing, sorting or grouping maps'],
]
