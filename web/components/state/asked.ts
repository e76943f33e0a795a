/** A request, in a form that is quick to compare. */
export interface Asked {
  /** It can hold a long trace, so it is compared by identity. */
  scenario: unknown;
  /** The request's other members, as JSON. */
  rest: string;
}

export function askedBy({ scenario, ...options }: { scenario?: unknown }): Asked {
  return { scenario, rest: JSON.stringify(options) };
}

export function sameRequest(a: Asked | undefined, b: Asked | undefined): boolean {
  return a?.scenario === b?.scenario && a?.rest === b?.rest;
}
