export type ModelShape = object;
