/** The few shapes that the scenario's schema is made of, in JSON Schema draft 7. */

export type Schema = Record<string, unknown>;

function ranged(type: string, minimum: number, maximum: number, description: string): Schema {
  // Text is a number as people type it, whose range only the engine can check.
  return {
    description,
    anyOf: [{ type, minimum, maximum }, shared('typed_number')],
  };
}

export const typedNumber: Schema = {
  description: 'A number as people type it: "128k", "15T", "8,192".',
  type: 'string',
  pattern: "^\\s*\\+?\\.?\\d[\\d,._'\\s]*([eE][+-]?\\d+)?\\s*([kKmMgG][iI]?|[bBtT])?\\s*$",
};

/** One of the schema's `definitions`. */
export function shared(name: string): Schema {
  return { $ref: `#/definitions/${name}` };
}

export function number(least: number, most: number, description: string): Schema {
  return ranged('number', least, most, description);
}

export function whole(least: number, most: number, description: string): Schema {
  return ranged('integer', least, most, description);
}

export function choice(values: unknown[], description: string): Schema {
  return { description, enum: values };
}

export function flag(description: string): Schema {
  return choice([true, false, 1, 0], description);
}

export function text(description: string): Schema {
  return { description, type: 'string' };
}

export function name(description: string): Schema {
  return { ...text(description), maxLength: 200 };
}

export function list(
  items: Schema,
  minItems: number,
  maxItems: number,
  description: string,
): Schema {
  return { description, type: 'array', items, minItems, maxItems };
}

export function either(description: string, ...anyOf: Schema[]): Schema {
  return { description, anyOf };
}

export function object(
  description: string,
  properties: Record<string, Schema>,
  required?: string[],
): Schema {
  return { description, type: 'object', properties, required, additionalProperties: false };
}
