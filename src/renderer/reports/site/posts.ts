import { type Series, SERIES_COLORS } from '../../charts/plot.ts'
import { countSeries } from '../counts.ts'

/** In the order of `postSeries`. */
export const POST_KINDS = [
  { posts: 'questions', name: 'Questions' },
  { posts: 'answers', name: 'Answers' },
] as const

export const postSeries = (shape: 'bar' | 'line', questions: number[], answers: number[]): Series[] => [
  countSeries('question', shape === 'line' ? 'area' : shape, SERIES_COLORS[0], questions),
  countSeries('answer', shape, SERIES_COLORS[1], answers),
]
