export type Calibration = object;
