import type { FilledLayout } from '../../engine/types/memory-curve.ts';
import { type Palette, tint } from '../theme.ts';

export interface MemoryPart {
  label: string;
  gib(filled: FilledLayout): number;
  colour(palette: Palette): string;
}

/** From the bottom of a GPU up. Activations are what grows, so they have the strong colour. */
export const MEMORY_PARTS: MemoryPart[] = [
  {
    label: 'weights and optimizer state',
    gib: ({ state_gib }) => state_gib,
    colour: (palette) => tint(palette, palette.policy.static_robust, 0.62),
  },
  {
    label: 'buffers',
    gib: ({ other_gib }) => other_gib,
    colour: (palette) => tint(palette, palette.policy.static_robust, 0.3),
  },
  {
    label: 'activations',
    gib: ({ activations_gib }) => activations_gib,
    colour: (palette) => tint(palette, palette.policy.adaptive, 0.5),
  },
];

/** The GiB that the first `parts` fill. */
export function levelOf(filled: FilledLayout, parts: number): number {
  return MEMORY_PARTS.slice(0, parts).reduce((level, part) => level + part.gib(filled), 0);
}
