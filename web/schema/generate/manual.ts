import type { FieldSpec, FieldTables, Values } from '../field-spec.ts';

// A longer list would swamp its table, so it stands apart, at a `presets` mark.
const maxPresetsInCell = 8;

const code = (text: string): string => `\`${text}\``;
const anyOf = (words: string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format([...new Set(words)]);

/** A power of two stays whole, since people know it by its digits. */
function figure(value: number): string {
  const isExtreme = value !== 0 && (value < 1e-3 || (value >= 1e7 && value % 1e5 === 0));
  if (isExtreme) return value.toExponential().replace('+', '');
  return value.toLocaleString('en-US', { maximumFractionDigits: 9 });
}

const withUnit = (text: string, unit?: string): string =>
  unit && unit !== 'fraction' ? `${text} ${unit}` : text;

function valuesCell(values: Values, unit?: string): string {
  switch (values.kind) {
    case 'flag':
      return 'true or false';
    case 'whole':
    case 'number':
      if (values.min === values.max) return figure(values.min);
      return withUnit(`${figure(values.min)} to ${figure(values.max)}`, unit);
    case 'choice':
    case 'preset':
      if (values.kind === 'preset' && values.choices.length > maxPresetsInCell) return 'a preset';
      return values.choices.map(code).join(', ');
    case 'text':
      return 'text';
    case 'list':
      return `a list of up to ${figure(values.max)}, each ${valuesCell(values.item, unit)}`;
    case 'either':
      return anyOf(values.forms.map((form) => valuesCell(form, unit)));
    case 'object':
      return 'an object';
    case 'layouts':
      return 'an object or text';
  }
}

function defaultCell(field: FieldSpec): string {
  if (field.required) return 'required';
  if (typeof field.default === 'number') return figure(field.default);
  if (typeof field.default === 'string') return field.default && code(field.default);
  if (typeof field.default === 'boolean') return String(field.default);
  return field.default_text ?? '';
}

function markdownTable(fields: Record<string, FieldSpec>): string {
  const rows = Object.entries(fields).map(([name, field]) => [
    code(name),
    valuesCell(field, field.unit),
    defaultCell(field),
    field.description,
  ]);
  const heads = ['field', 'values', 'default', 'meaning'];
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column]);
  return [heads, heads.map(() => '---'), ...rows]
    .map((row) => `| ${row.filter(isUsed).join(' | ')} |\n`)
    .join('');
}

function presetsOf(values: Values): string[] {
  if (values.kind === 'either') return values.forms.flatMap(presetsOf);
  return values.kind === 'preset' ? values.choices : [];
}

/**
 * A page of the manual, with what stands before each `<!-- end -->` redone: a table after
 * `<!-- fields: Table -->`, and a list of names after `<!-- presets: Table.field -->`.
 */
export function withFieldTables(page: string, tables: FieldTables): string {
  const marks = /(<!-- (?:fields|presets): (\w+)(?:\.(\w+))? -->\n).*?(<!-- end -->)/gs;
  return page.replace(marks, (_, start, name, field, end) => {
    if (!tables[name]) throw new Error(`The manual asks for ${name}, which is no field table`);
    const text = field
      ? `${presetsOf(tables[name][field]).map(code).join(', ')}\n`
      : markdownTable(tables[name]);
    return `${start}\n${text}\n${end}`;
  });
}
