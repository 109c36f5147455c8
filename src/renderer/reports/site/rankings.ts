export const POST_RANKINGS = {
  questionsByScore: { name: 'Questions by score', value: 'Score', link: 'q' },
  questionsByFavourites: { name: 'By favourites', value: 'Favourites', link: 'q' },
  questionsByViews: { name: 'By views', value: 'Views', link: 'q' },
  answersByScore: { name: 'Answers by score', value: 'Score', link: 'a' },
} as const
export type PostRanking = keyof typeof POST_RANKINGS

export const USER_RANKINGS = {
  usersByReputation: 'Reputation',
  usersByUpvotes: 'Upvotes',
  usersByDownvotes: 'Downvotes',
} as const
