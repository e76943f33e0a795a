export type Traffic = object;
