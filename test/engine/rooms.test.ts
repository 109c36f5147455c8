import { expect, test } from 'vitest'
import { Rooms } from '../../src/engine/threads/rooms.ts'

test('a room comes round after its turns, and passes to another file only once released and if large enough', () => {
  const first = new Rooms(2, 64)
  const [one, two, three] = [first.next(), first.next(), first.next()]
  expect(two).not.toBe(one)
  expect(three).toBe(one)
  expect([one, two]).not.toContain(new Rooms(1, 64).next())
  first.release()
  expect(new Rooms(1, 64).next()).toBe(two)
  expect(new Rooms(1, 65).next().length).toBe(65)
})
