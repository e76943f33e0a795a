import type { Plugin } from 'vite';

const NONE = '() => []';
const NOTHING = '() => undefined';
const NO_SCHEMES = 'new Map()';
const LEFT_OUT = "() => { throw new Error('This part of Plot is left out: see slim-plot.ts'); }";

/** Plot's own declarations, and what each becomes. */
const STAND_INS: Record<string, string> = {
  inferAxes: NONE,
  inferTips: NONE,
  createLegends: NONE,
  exposeLegends: NOTHING,
  createProjection: NOTHING,
  projectionAspectRatio: NOTHING,
  requireIntervalTree: NOTHING,
  categoricalSchemes: NO_SCHEMES,
  ordinalSchemes: NO_SCHEMES,
  quantitativeSchemes: NO_SCHEMES,
  createScaleTime: LEFT_OUT,
  createScaleUtc: LEFT_OUT,
  createScaleDiverging: LEFT_OUT,
  createScaleDivergingLog: LEFT_OUT,
  createScaleDivergingPow: LEFT_OUT,
  createScaleDivergingSymlog: LEFT_OUT,
  timeInterval: LEFT_OUT,
  utcInterval: LEFT_OUT,
};

/**
 * Plot's `plot` refers to every projection, calendar, colour scheme, legend and tooltip, so no
 * bundler can drop them. A sheet uses none; replacing these few names lets them all go.
 */
export const slimPlot: Plugin = {
  name: 'slim-plot',
  apply: 'build',
  transform: {
    filter: { id: /@observablehq\/plot\/dist\/plot\.js$/ },
    handler(source) {
      let code = source;
      const emptied = new Set<string>();
      for (const node of this.parse(source).body.toReversed()) {
        const name =
          /^(?:function|const) (\w+)/.exec(source.slice(node.start, node.end))?.[1] ?? '';
        if (!Object.hasOwn(STAND_INS, name)) continue;
        code = `${code.slice(0, node.start)}const ${name} = ${STAND_INS[name]};${code.slice(node.end)}`;
        emptied.add(name);
      }
      const missing = Object.keys(STAND_INS).filter((name) => !emptied.has(name));
      if (missing.length > 0) this.error(`Plot no longer has ${missing.join(', ')}`);
      return { code, map: null };
    },
  },
};
