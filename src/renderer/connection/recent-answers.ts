export interface RecentAnswers<Answer> {
  peek(key: string): Answer | undefined
  get(key: string, compute: () => Promise<Answer>): Promise<Answer>
}

/** Remembers up to `most` answers, and forgets the oldest first. */
export function recentAnswers<Answer>(most: number): RecentAnswers<Answer> {
  const answers = new Map<string, Answer>()
  return {
    peek: (key) => answers.get(key),
    async get(key, compute) {
      const answer = answers.get(key) ?? (await compute())
      if (answers.size >= most) answers.delete(answers.keys().next().value!)
      answers.set(key, answer)
      return answer
    },
  }
}
