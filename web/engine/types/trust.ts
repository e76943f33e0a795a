export interface TrustNote {
  kind: 'not_validated' | 'not_covered' | 'tight';
  /** A whole sentence. */
  text: string;
}

/** How far to trust one answer. It is null under the teaching model. */
export interface Trust {
  /** Nine in ten measured step times lie within this fraction of the prediction. */
  error_band: number;
  /** Two layouts whose speeds differ by less than this fraction are a tie. */
  tie_band: number;
  /** False for an accelerator that has no measured runs. */
  validated: boolean;
  /** False where no run has this mix of accelerator, scale, length and architecture. */
  covered: boolean;
  /** Within 10% of the memory limit. */
  tight: boolean;
  /** The user's own runs have moved it. */
  calibrated: boolean;
  notes: TrustNote[];
}
