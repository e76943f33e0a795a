import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { deflateSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import {
  decodeLink,
  encodeLink,
  linkLimitBytes,
  linkTo,
  looksLikeLink,
} from '../../web/engine/link.ts';
import { randomScenarios } from './support/scenarios.ts';

const states = (await randomScenarios(200, 1)).map((scenario, phase) => ({
  scenario,
  view: { phase, pins: [{ dp: 8, tp: 8, pp: 1 }], chart: 'morph' },
  engine_version: '1.0.0',
}));
const base = 'https://example.org/tools/shardshift/';

/** A well-formed fragment around any bytes, written from the format's description. */
function fragmentAround(bytes: Uint8Array) {
  const data = Buffer.from(bytes).toString('base64url');
  const hash = [...Buffer.from(data)].reduce((h, c) => Math.imul(h ^ c, 16777619), 2166136261);
  return `v1.${data}.${(hash >>> 0).toString(16).padStart(8, '0')}`;
}

test('a scenario and its view survive the round trip', () => {
  for (const state of states) expect(decodeLink(linkTo(base, state))).toEqual(state);
});

test('any JSON in the view survives too', async () => {
  const survives = (value: unknown) => {
    const state = { scenario: { version: 1 }, view: { value } };
    expect(JSON.stringify(decodeLink(encodeLink(state)))).toBe(JSON.stringify(state));
  };
  await fc.assert(fc.property(fc.jsonValue({ stringUnit: 'binary' }), survives), { seed: 2 });
});

test('a long link of many-byte characters survives', async () => {
  const name = (await fc.sample(fc.string({ unit: 'grapheme' }), { numRuns: 5000, seed: 3 })).join(
    '',
  );
  const state = { scenario: { version: 1, name } };
  expect(decodeLink(encodeLink(state))).toEqual(state);
});

describe('what chat and Markdown do to a link', () => {
  const manglings: Record<string, (link: string) => string> = {
    'a full stop': (link) => `${link}.`,
    'closing punctuation': (link) => `${link})_*!?,"`,
    'angle brackets': (link) => `<${link}>`,
    'a tracking parameter': (link) => `${link}?utm_source=chat`,
    'percent-encoding': encodeURIComponent,
    'percent-encoding twice': (link) => encodeURIComponent(encodeURIComponent(link)),
    'every mark encoded': (link) =>
      link.replace(/[-_.]/g, (c) => `%${c.charCodeAt(0).toString(16)}`),
    'wrapped lines': (link) => link.replace(/.{60}/g, '$&\r\n  '),
    'wrapped lines, through an address bar': (link) => link.replace(/.{60}/g, '$&%0D%0A%20'),
    'a quoted reply': (link) => link.replace(/.{60}/g, '$&\n> '),
    'a quoted reply, through an address bar': (link) => link.replace(/.{60}/g, '$&%20%3E%20'),
    'invisible break points': (link) => link.replace(/.{60}/g, '$&%E2%80%8B'),
    'escaped underscores': (link) => link.replaceAll('_', '\\_'),
  };
  test.each(Object.entries(manglings))('%s', (_, mangle) => {
    for (const state of states.slice(0, 30)) {
      const link = mangle(linkTo(base, state));
      expect(looksLikeLink(link)).toBe(true);
      expect(decodeLink(link)).toEqual(state);
    }
  });
});

test('every truncation is refused', () => {
  for (const state of states.slice(0, 20)) {
    const link = linkTo(base, state);
    for (let length = 0; length < link.length; length += 1) {
      expect(() => decodeLink(link.slice(0, length))).toThrow(/^link: is cut off/);
    }
  }
});

test('a character that is lost or changed is refused', () => {
  const fragment = encodeLink(states[0]);
  for (let at = 0; at < fragment.length; at += 1) {
    for (const other of ['', fragment[at] === 'a' ? 'b' : 'a']) {
      expect(() => decodeLink(fragment.slice(0, at) + other + fragment.slice(at + 1))).toThrow(
        /^link/,
      );
    }
  }
});

test.each(['', '[]', 'null', '{"scenario":3}', '{"scenario":{},"view":[]}', '{"scenario":{'])(
  'a sound link around %j is refused',
  (json) => {
    expect(() => decodeLink(fragmentAround(deflateSync(Buffer.from(json))))).toThrow(/damaged/);
  },
);

test('a small link that inflates past the limit is refused, and one at the limit is read', () => {
  const ofSize = (size: number) =>
    fragmentAround(deflateSync(Buffer.from('{"scenario":{"version":1}}'.padEnd(size))));
  expect(decodeLink(ofSize(linkLimitBytes)).scenario).toEqual({ version: 1 });
  expect(() => decodeLink(ofSize(linkLimitBytes + 1))).toThrow(/more than 4 MiB/);
  const scenario = { version: 1, name: 'x'.repeat(linkLimitBytes) };
  expect(() => encodeLink({ scenario })).toThrow(/more than 4 MiB/);
});

test('a link from the future says so', () => {
  expect(() => decodeLink('#v2.whatever')).toThrow(/version 2, which needs a newer/);
});

test('a preset with three edits takes at most 300 characters', () => {
  const scenario = {
    version: 1,
    model: 'llama-3.1-405b',
    cluster: { accelerator: 'b200', gpus: 16_384 },
    training: { batch_tokens: 16_777_216 },
    phases: [4096, 8192, 32_768, 131_072, 524_288].map((seq) => ({ seq, tokens: 4e15 / seq })),
  };
  expect(encodeLink({ ...states[3], scenario }).length).toBeLessThanOrEqual(300);
});

test('version 1 links still open', () => {
  const frozen = JSON.parse(readFileSync('tests/data/links/version-1.json', 'utf8'));
  expect(frozen.length).toBeGreaterThan(0);
  for (const { link, state } of frozen) expect(decodeLink(link)).toEqual(state);
});

test.each([
  '{"version":1,"name":"a#v1.b"}',
  'plan.json',
  'v1.json',
  'runs/v1.2.json',
  '# notes\n{}',
])('%j is not taken for a link', (text) => expect(looksLikeLink(text)).toBe(false));
