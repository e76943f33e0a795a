export type Trust = object;
