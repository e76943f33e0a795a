import { palettes } from '../charts/theme.ts';
import '../components/shard-shift.ts';

// The prose names each axis in the colour that the figures give it.
for (const axis of ['dp', 'tp', 'pp', 'cp'] as const) {
  const colour = `light-dark(${palettes.light.axis[axis]}, ${palettes.dark.axis[axis]})`;
  document.documentElement.style.setProperty(`--${axis}`, colour);
}

// A fitted model's figures move between releases, so the page states none of its own.
document.querySelector('#real')?.addEventListener('shard-shift-change', (event) => {
  const { report } = (event as GlobalEventHandlersEventMap['shard-shift-change']).detail;
  document.querySelector('#real-verdict')?.replaceChildren(report.plan.verdict.text);
});
