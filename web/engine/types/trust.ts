export interface TrustNote {
  kind: 'not_validated' | 'not_covered' | 'balanced_routing' | 'tight';
  /** A whole sentence. */
  text: string;
}

/** How far to trust one answer. It is null under the teaching formula. */
export interface Trust {
  /** Nine in ten measured step times lie within this fraction of the prediction. */
  error_band: number;
  /** Two layouts whose speeds differ by less than this fraction are a tie. */
  tie_band: number;
  /** False for an accelerator that has no measured runs. */
  validated: boolean;
  /** False where no run has this mix of accelerator, scale, length and kind of job, or has one of its
   * blocks, its method, optimizer, offload or precision. */
  covered: boolean;
  /** It fits, but within the measured memory margin of the limit. */
  tight: boolean;
  /** The user's own runs have moved it. */
  calibrated: boolean;
  notes: TrustNote[];
}
