import * as z from 'zod'

/** A schema for every key of a type, so that a field added to the contract fails to compile until it has one. */
export type Fields<Shape> = { [Key in keyof Shape]-?: z.ZodType<Shape[Key]> }

/** An unknown key is refused, since a misspelled one would otherwise do nothing, silently. */
export const exactly = <Shape>(fields: Fields<Shape>): z.ZodType<Shape> =>
  z.strictObject(fields as z.ZodRawShape) as z.ZodType as z.ZodType<Shape>

export const keyOf = <Key extends string>(table: Record<Key, unknown>): z.ZodType<Key> =>
  z.enum(Object.keys(table) as [Key])

export const text: z.ZodString = z.string()
export const path: z.ZodString = text.regex(/^[^\0]+$/, 'must be a path')
export const texts: z.ZodArray<z.ZodString> = z.array(text)
export const flag: z.ZodOptional<z.ZodBoolean> = z.boolean().optional()
export const count: z.ZodInt = z.int().min(0)
export const share: z.ZodNumber = z.number().min(0).max(1)
