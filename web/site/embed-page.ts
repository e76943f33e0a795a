import type { ShardShift } from '../components/shard-shift.ts';
import '../components/shard-shift.ts';

// The page for an iframe: embed.html?view=…&controls=…&theme=…#FRAGMENT. Its other half is
// public/iframe.js, and published posts pair any version of the one with any of the other.

const element = document.querySelector('shard-shift') as ShardShift;

function readAddress(): void {
  const query = new URLSearchParams(location.search);
  for (const name of ['view', 'controls', 'theme']) {
    const value = query.get(name);
    if (value) element.setAttribute(name, value);
  }
  element.scenario = location.hash;
  document.documentElement.dataset.theme = query.get('theme') ?? 'auto';
}

function reportHeight(): void {
  // Until there is a figure, the height that the author wrote is the better guess.
  if (!element.report && element.dataset.state !== 'error') return;
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  parent.postMessage({ type: 'shard-shift-height', height }, '*');
}

function hearHost({ source, data }: MessageEvent): void {
  if (source !== parent || data?.type !== 'shard-shift-host') return;
  // The element takes its theme from what is painted behind it.
  document.documentElement.style.backgroundColor = String(data.background);
  reportHeight();
}

readAddress();
addEventListener('hashchange', readAddress);
addEventListener('message', hearHost);
new ResizeObserver(reportHeight).observe(document.documentElement);
