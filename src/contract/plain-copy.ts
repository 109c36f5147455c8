/** A deep copy as JSON has it: without undefined members, and without Vue's proxies, which `structuredClone` refuses. */
export const plainCopy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value))
