import type * as fields from './generated/fields.ts';

export type LayerGroup = fields.LayerGroup<number>;
/** The form that the engine writes. */
export type GroupedShape = fields.GroupedShape<number>;
/** Layers that are all alike, but for `dense_layers` that lead an expert model. */
export type ShorthandShape = fields.ShorthandShape<number>;

export type ModelShape = GroupedShape | ShorthandShape;
