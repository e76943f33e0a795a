import { type Engine, readReply, writeRequest } from './engine.ts';
import { Lane } from './lane.ts';
import { retireCoreModule, startCoreRunner, startFullRunner } from './modules.ts';
import { coreCommands, longCommands } from './routing.ts';

const poolSize = Math.min(globalThis.navigator?.hardwareConcurrency ?? 2, 8);

const coreLane = new Lane({ base: 1, max: 3 }, startCoreRunner);
const quickLane = new Lane({ base: 1, max: 3 }, startFullRunner);
const longLane = new Lane({ base: poolSize, max: poolSize + 1 }, startFullRunner);

function laneFor(command: string): Lane {
  if (coreCommands.includes(command)) return coreLane;
  return longCommands.includes(command) ? longLane : quickLane;
}

/** The engine that every element on a page shares. It loads nothing until it is called. */
export const engine: Engine = {
  async call(command, request, options) {
    const call = { ...options, command, request: writeRequest(request) };
    const lane = laneFor(command);
    const reply = await lane.submit(call);
    // The core module is built for size, so its calls move to the full one once that has loaded.
    if (lane !== coreLane && retireCoreModule()) coreLane.renew();
    return readReply(reply);
  },
};
