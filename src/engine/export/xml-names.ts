import { distinctNames } from '../columns/names.ts'

/** The code points past ASCII that XML 1.0 allowed in names before its fifth edition. Python's and Java's parsers allow no more. */
const NAME_RANGES = `
  b7 c0-d6 d8-f6 f8-131 134-13e 141-148 14a-17e 180-1c3 1cd-1f0 1f4-1f5 1fa-217 250-2a8 2bb-2c1 2d0-2d1
  300-345 360-361 386-38a 38c 38e-3a1 3a3-3ce 3d0-3d6 3da 3dc 3de 3e0 3e2-3f3 401-40c 40e-44f 451-45c
  45e-481 483-486 490-4c4 4c7-4c8 4cb-4cc 4d0-4eb 4ee-4f5 4f8-4f9 531-556 559 561-586 591-5a1 5a3-5b9
  5bb-5bd 5bf 5c1-5c2 5c4 5d0-5ea 5f0-5f2 621-63a 640-652 660-669 670-6b7 6ba-6be 6c0-6ce 6d0-6d3 6d5-6e8
  6ea-6ed 6f0-6f9 901-903 905-939 93c-94d 951-954 958-963 966-96f 981-983 985-98c 98f-990 993-9a8 9aa-9b0
  9b2 9b6-9b9 9bc 9be-9c4 9c7-9c8 9cb-9cd 9d7 9dc-9dd 9df-9e3 9e6-9f1 a02 a05-a0a a0f-a10 a13-a28 a2a-a30
  a32-a33 a35-a36 a38-a39 a3c a3e-a42 a47-a48 a4b-a4d a59-a5c a5e a66-a74 a81-a83 a85-a8b a8d a8f-a91
  a93-aa8 aaa-ab0 ab2-ab3 ab5-ab9 abc-ac5 ac7-ac9 acb-acd ae0 ae6-aef b01-b03 b05-b0c b0f-b10 b13-b28
  b2a-b30 b32-b33 b36-b39 b3c-b43 b47-b48 b4b-b4d b56-b57 b5c-b5d b5f-b61 b66-b6f b82-b83 b85-b8a b8e-b90
  b92-b95 b99-b9a b9c b9e-b9f ba3-ba4 ba8-baa bae-bb5 bb7-bb9 bbe-bc2 bc6-bc8 bca-bcd bd7 be7-bef c01-c03
  c05-c0c c0e-c10 c12-c28 c2a-c33 c35-c39 c3e-c44 c46-c48 c4a-c4d c55-c56 c60-c61 c66-c6f c82-c83 c85-c8c
  c8e-c90 c92-ca8 caa-cb3 cb5-cb9 cbe-cc4 cc6-cc8 cca-ccd cd5-cd6 cde ce0-ce1 ce6-cef d02-d03 d05-d0c
  d0e-d10 d12-d28 d2a-d39 d3e-d43 d46-d48 d4a-d4d d57 d60-d61 d66-d6f e01-e2e e30-e3a e40-e4e e50-e59
  e81-e82 e84 e87-e88 e8a e8d e94-e97 e99-e9f ea1-ea3 ea5 ea7 eaa-eab ead-eae eb0-eb9 ebb-ebd ec0-ec4 ec6
  ec8-ecd ed0-ed9 f18-f19 f20-f29 f35 f37 f39 f3e-f47 f49-f69 f71-f84 f86-f8b f90-f95 f97 f99-fad fb1-fb7
  fb9 10a0-10c5 10d0-10f6 1100 1102-1103 1105-1107 1109 110b-110c 110e-1112 113c 113e 1140 114c 114e 1150
  1154-1155 1159 115f-1161 1163 1165 1167 1169 116d-116e 1172-1173 1175 119e 11a8 11ab 11ae-11af 11b7-11b8
  11ba 11bc-11c2 11eb 11f0 11f9 1e00-1e9b 1ea0-1ef9 1f00-1f15 1f18-1f1d 1f20-1f45 1f48-1f4d 1f50-1f57 1f59
  1f5b 1f5d 1f5f-1f7d 1f80-1fb4 1fb6-1fbc 1fbe 1fc2-1fc4 1fc6-1fcc 1fd0-1fd3 1fd6-1fdb 1fe0-1fec 1ff2-1ff4
  1ff6-1ffc 20d0-20dc 20e1 2126 212a-212b 212e 2180-2182 3005 3007 3021-302f 3031-3035 3041-3094 3099-309a
  309d-309e 30a1-30fa 30fc-30fe 3105-312c 4e00-9fa5 ac00-d7a3`

const ranges = NAME_RANGES.replace(/\w+/g, '\\u{$&}').replace(/\s/g, '')
const NOT_IN_A_NAME = new RegExp(`[^\\w.\\-${ranges}]`, 'gu')
/** Five signs counted as marks then, and are letters now. */
const NAME_START = /^(?![\u0b83\u0f88-\u0f8b])[_\p{Lu}\p{Ll}\p{Lt}\p{Lo}]/u

/** A letter keeps its number, so that a name in a newer script does not become all underscores. */
function standIn(character: string): string {
  const digits = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')
  return /[\p{L}\p{M}]/u.test(character) ? `_x${digits}_` : '_'
}

function legalName(name: string): string {
  const legal = name.replace(NOT_IN_A_NAME, standIn)
  return NAME_START.test(legal) ? legal : `_${legal}`
}

/** Legal and distinct names for sibling elements. Those that were legal already come first, and so stay. */
export function elementNames(names: string[]): string[] {
  const legal = names.map(legalName)
  const order = [...names.keys()].sort(
    (a, b) => Number(legal[a] !== names[a]) - Number(legal[b] !== names[b]),
  )
  distinctNames(order.map((place) => legal[place])).forEach((name, rank) => (legal[order[rank]] = name))
  return legal
}
