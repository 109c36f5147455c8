import LRU from 'zrender/lib/core/LRU.js'

// ECharts keeps the widths of texts in a plain object. A label such as `__proto__` or `constructor` would get no
// width, and have the cache write to what all objects share.

const { get, put } = LRU.prototype

LRU.prototype.get = function (key) {
  return get.call(this, ` ${key}`)
}

LRU.prototype.put = function (key, value) {
  return put.call(this, ` ${key}`, value)
}
