import type { Layout } from '../engine/types/layout.ts';

export type ThemeName = 'light' | 'dark';

/**
 * Colours are literal, never CSS variables, so that a saved SVG stands alone. The hues follow Okabe
 * and Ito's colour-blind-safe set, shifted until each also reads as text on `paper`.
 */
export interface Palette {
  paper: string;
  ink: string;
  muted: string;
  /** Axis lines and borders. */
  rule: string;
  grid: string;
  /** Behind what is selected. */
  wash: string;
  /** Out of memory, and any other stop. */
  alarm: string;
  /** Strategies and policies. `optimal` is the adaptive plan, so the two share a colour. */
  policy: Record<PolicyColour, string>;
  axis: Record<'dp' | 'tp' | 'pp' | 'cp' | 'ep', string>;
  /** For things with no colour of their own, such as sources and accelerators. */
  series: readonly string[];
  /** The stops of the scale for an amount, from least to most. Each carries text in `ink`. */
  ramp: readonly string[];
  /** The most of a colour that a fill can take and still carry text. */
  strongestFill: number;
}

type PolicyColour =
  | 'adaptive'
  | 'optimal'
  | 'static_small'
  | 'static_robust'
  | 'greedy'
  | 'hysteresis'
  | 'payback'
  | 'open_loop'
  | 'learning';

type Hues = Record<'navy' | 'sky' | 'vermilion' | 'green' | 'purple' | 'amber' | 'slate', string>;

function roles(hue: Hues): Pick<Palette, 'policy' | 'axis' | 'series'> {
  return {
    policy: {
      adaptive: hue.navy,
      optimal: hue.navy,
      static_small: hue.amber,
      static_robust: hue.slate,
      greedy: hue.vermilion,
      hysteresis: hue.purple,
      payback: hue.green,
      open_loop: hue.vermilion,
      learning: hue.green,
    },
    axis: { dp: hue.sky, tp: hue.vermilion, pp: hue.green, cp: hue.purple, ep: hue.amber },
    series: [hue.navy, hue.vermilion, hue.green, hue.purple, hue.amber, hue.sky, hue.slate],
  };
}

export const palettes: Record<ThemeName, Palette> = {
  light: {
    paper: '#fdfcfa',
    ink: '#1c1e23',
    muted: '#5d5f66',
    rule: '#b3b0a8',
    grid: '#eae8e2',
    wash: '#f3f1ec',
    alarm: '#b3261e',
    ...roles({
      navy: '#1d56b8',
      sky: '#2079ab',
      vermilion: '#c4500c',
      green: '#0a7f62',
      purple: '#8c2f76',
      amber: '#9a6b00',
      slate: '#69727e',
    }),
    ramp: ['#f8f6e2', '#cfe7c8', '#8fcdc4', '#66abd2', '#6c88d4'],
    strongestFill: 0.66,
  },
  dark: {
    paper: '#15171b',
    ink: '#e9e7e2',
    muted: '#a6abb5',
    rule: '#59626f',
    grid: '#2a2d35',
    wash: '#20232a',
    alarm: '#ff8d85',
    ...roles({
      navy: '#7aa9ff',
      sky: '#62b7e8',
      vermilion: '#f58c4d',
      green: '#43c49f',
      purple: '#e3a0d3',
      amber: '#e2b74a',
      slate: '#9aa3b0',
    }),
    ramp: ['#1c2136', '#233a69', '#1f587c', '#1f7068', '#55702a'],
    strongestFill: 0.52,
  },
};

/** These faces share their glyph widths, so a chart can lay out its labels with no browser. */
export const FONT_FAMILY = 'Helvetica, Arial, "Liberation Sans", Roboto, sans-serif';

export const POLICY_LABELS: Record<PolicyColour, string> = {
  adaptive: 'adaptive',
  optimal: 'optimal',
  static_small: 'static-small',
  static_robust: 'static-robust',
  greedy: 'greedy',
  hysteresis: 'hysteresis',
  payback: 'payback',
  open_loop: 'open loop',
  learning: 'learning',
};

export const AXIS_LABELS: Record<keyof Palette['axis'], string> = {
  dp: 'data',
  tp: 'tensor',
  pp: 'pipeline',
  cp: 'context',
  ep: 'expert',
};

/** Blends two `#rrggbb` colours; `share` is that of the second. */
function mix(from: string, to: string, share: number): string {
  const channel = (at: number): string => {
    const [a, b] = [from, to].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16)) as [
      number,
      number,
    ];
    return Math.round(a + (b - a) * share)
      .toString(16)
      .padStart(2, '0');
  };
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

/** A fill pale enough, or in the dark theme deep enough, to carry text in `ink`. */
export function tint(palette: Palette, colour: string, strength = 0.3): string {
  return mix(palette.paper, colour, strength);
}

export function seriesColour(palette: Palette, index: number): string {
  return [...palette.series, palette.ink][index % (palette.series.length + 1)];
}

/** The colour of an amount that lies `share` of the way from least to most. */
export function rampColour({ ramp, ink }: Palette, share: number): string {
  const position = Math.min(1, Math.max(0, share)) * (ramp.length - 1);
  const below = Math.min(Math.floor(position), ramp.length - 2);
  return mix(ramp[below] ?? ink, ramp[below + 1] ?? ink, position - below);
}

/** An axis's fill under a label. Data parallelism is the ground that the others are carved from. */
export function axisFill(palette: Palette, axis: keyof Palette['axis']): string {
  return tint(palette, palette.axis[axis], axis === 'dp' ? 0.28 : 0.48);
}

/** A term that an axis causes takes its colour; the work itself is neutral. */
export function termColour(palette: Palette, axis: keyof Palette['axis'] | null): string {
  return axis ? palette.axis[axis] : palette.policy.static_robust;
}

/**
 * A layout's fill: the colours of its axes, blended by their degrees, and the stronger the more
 * ways it splits the model.
 */
export function layoutFill(palette: Palette, layout: Omit<Layout, 'dp'>): string {
  let depth = 0.25 + 0.3 * (layout.zero ?? 0);
  let [colour, weight] = [palette.axis.dp, depth ** 2];
  for (const axis of ['tp', 'cp', 'pp', 'ep'] as const) {
    const doublings = Math.log2(layout[axis] ?? 1);
    depth += doublings;
    // Squares let the largest degree lead, where an even blend of three hues would be grey.
    weight += doublings ** 2;
    colour = mix(colour, palette.axis[axis], doublings ** 2 / weight);
  }
  return tint(palette, colour, palette.strongestFill * (1 - 0.82 * 0.72 ** depth));
}
