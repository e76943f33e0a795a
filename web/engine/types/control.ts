export type ControlSettings = object;
