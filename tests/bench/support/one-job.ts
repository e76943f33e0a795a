// Prints the CPU seconds of one large job in a built checkout: `node one-job.ts FOLDER NAME`.
import { resolve } from 'node:path';
import { largeJobs } from './large-jobs.ts';

const [folder, name] = process.argv.slice(2);
const { engine } = await import(resolve(folder, 'web/engine/node-engine.ts'));
const [command, request] = await largeJobs[name](engine);
const before = process.cpuUsage();
await engine.call(command, request);
const { user, system } = process.cpuUsage(before);
console.log(String((user + system) / 1e6));
