import { formatInteger } from '../charts/format.ts';
import type { SwitchFlags, Watched } from '../engine/types/watch.ts';
import { paragraph, warningsText } from './output.ts';

const indented = (text: string): string => text.trimEnd().replace(/^/gm, '  ');

export function flagBlocks(flags: SwitchFlags | null | undefined): string[] {
  if (!flags) return [];
  const env = Object.entries(flags.env).map(([name, value]) => `${name}=${value}`);
  return [
    flags.text && `To switch, save a checkpoint, and start again with:\n${indented(flags.text)}`,
    flags.remove.length > 0 ? `Remove:\n${indented(flags.remove.join(' '))}` : '',
    env.length > 0 ? `Set in the environment:\n${indented(env.join('\n'))}` : '',
    ...Object.entries(flags.files).map(([name, text]) => `${name}:\n${indented(text)}`),
    flags.notes.map(paragraph).join('\n'),
  ].filter(Boolean);
}

/** With `first`, also what holds for the whole log, which a follower prints once. */
export function watchBlocks(report: Watched, first: boolean): (string | false | undefined)[] {
  const { step, total_steps, slowdown, measured, needs, lines } = report;
  const total = total_steps ? ` of ${formatInteger(total_steps)}` : '';
  return [
    paragraph(`Step ${formatInteger(step)}${total}. ${report.text}`),
    slowdown ? paragraph(slowdown.text) : false,
    ...flagBlocks(report.advice?.flags),
    measured ? paragraph(measured.text) : false,
    first && paragraph(needs),
    (first || lines.unreadable > 0) && paragraph(report.summary),
    first && warningsText(report.warnings),
  ];
}
