import { emptyDrawing } from '../kit/labels.ts';
import type { Panel } from './scene.ts';
import type { Seen } from './seen.ts';
import { runSubject } from './subject.ts';

/** In place of a chart that the scenario gives nothing to draw. */
export function emptyPanel(seen: Seen, name: string, title: string, reason: string): Panel {
  return {
    name,
    chart: (_, options) => emptyDrawing(title, reason, options),
    report: seen.plan,
    subject: runSubject(seen),
  };
}
