/** Numbers repeats, also those that differ only in case, which SQL could not tell apart. First comers keep theirs. */
export function distinctNames(names: string[]): string[] {
  const wanted = new Set(names.map((name) => name.toLowerCase()))
  const nextNumber = new Map<string, number>()
  return names.map((name) => {
    const folded = name.toLowerCase()
    let number = nextNumber.get(folded) ?? 1
    while (number > 1 && wanted.has(`${folded}_${number}`)) number++
    nextNumber.set(folded, number + 1)
    if (number === 1) return name
    wanted.add(`${folded}_${number}`)
    return `${name}_${number}`
  })
}
