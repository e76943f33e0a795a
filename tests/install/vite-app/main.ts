import { load, type Scenario } from 'shardshift';
import 'shardshift/element';

const scenario: Scenario = { version: 1, cost_model: 'teaching' };
const engine = await load();
const { policies } = await engine.simulate(scenario);
const gain: number = policies.optimal.tokens / policies.static_robust.tokens;
document.querySelector('output')?.append(gain.toFixed(2));

// @ts-expect-error The types know that a search has no such option.
export const misuse = () => engine.search(scenario, { sequence: 8192 });
export const report = () => document.querySelector('shard-shift')?.report?.plan.speedup;
