let places = new Int32Array()

/** The numbers from 0 up to `count`. All callers share them, so they must not be changed. */
export function everyPlace(count: number): Int32Array {
  if (count > places.length) {
    places = new Int32Array(Math.max(count, places.length * 2))
    for (let place = 0; place < places.length; place++) places[place] = place
  }
  return places.subarray(0, count)
}
