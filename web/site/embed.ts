import { ShardShift } from '../components/shard-shift.ts';

// The script lies beside the explorer, wherever the two are hosted.
ShardShift.defaultSite = new URL(/* @vite-ignore */ 'index.html', import.meta.url).href;
