import * as z from 'zod'
import type { PinnedChart } from '../../contract/analysis.ts'
import { type Axis, CHART_KINDS, type ChartSpec, type Range, TIME_UNITS } from '../../contract/charts.ts'
import { OUTPUT_FORMATS, type OutputCodec } from '../../contract/recipe.ts'
import type { RecipeFile, RecipeOutput } from '../../contract/recipe-file.ts'
import type { ModelSpec, Predictor } from '../../contract/regression.ts'
import { count, exactly, flag, keyOf, path, share, text, texts } from './checks.ts'
import { MEASURE, sortKeys, TABLE } from './step-schemas.ts'

const scale = z.enum(['linear', 'log']).optional()

const axis = exactly<Axis>({
  column: text,
  unit: z.enum(TIME_UNITS).optional(),
  bins: count.optional(),
  scale,
  label: text.optional(),
  range: exactly<Range>({ from: text, to: text, closed: z.boolean() }).optional(),
})

const chart = exactly<ChartSpec>({
  kind: keyOf(CHART_KINDS),
  x: axis.optional(),
  y: axis.optional(),
  measure: exactly<NonNullable<ChartSpec['measure']>>({ ...MEASURE, label: text.optional() }).optional(),
  color: text.optional(),
  facet: text.optional(),
  quantiles: z.array(share).optional(),
  order: z.enum(['value', 'label']).optional(),
  stack: z.enum(['stacked', 'grouped', 'share']).optional(),
  scale,
})

const model = exactly<ModelSpec>({
  response: text,
  predictors: z.array(exactly<Predictor>({ column: text, categorical: flag, reference: text.optional() })),
})

const CODECS = [...new Set<OutputCodec>(Object.values(OUTPUT_FORMATS).flatMap(({ codecs }) => codecs))]

const output = exactly<Omit<RecipeOutput, 'codec'> & { codec?: OutputCodec }>({
  path,
  format: keyOf(OUTPUT_FORMATS),
  codec: z.enum(CODECS).optional(),
  columns: texts.min(1).optional(),
  flat: flag,
  sort: sortKeys.optional(),
  forSpreadsheets: flag,
  missingAs: text.optional(),
  keyColumn: text.optional(),
  rowGroupRows: count.optional(),
  pageBytes: count.optional(),
  dictionary: flag,
  partitionBy: texts.optional(),
}).transform((given) => ({ ...given, codec: given.codec ?? OUTPUT_FORMATS[given.format].codecs[0] }))

/** Version 1 is a stored format. It may gain optional keys and further kinds of step, but never loses or changes one. */
export const recipeSchema: z.ZodType<RecipeFile> = exactly<RecipeFile>({
  name: text.optional(),
  ...TABLE,
  output: output.optional(),
  chart: chart.optional(),
  dashboard: z
    .array(exactly<Omit<PinnedChart, 'id'>>({ title: text.default(''), spec: chart, wide: flag }))
    .optional(),
  model: model.optional(),
})
