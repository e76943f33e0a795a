import { parentPort } from 'node:worker_threads';
import glue from '../../../dist/engine/full.js';
import { type Port, serve } from './serve.ts';

// Node's port is an EventTarget, as a browser's is, though its types do not say what it carries.
serve(glue, parentPort as unknown as Port);
