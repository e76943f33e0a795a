import { applies, controls, type FieldControl, setControl, unitScale } from '../fields/controls.ts';
import type { Change, Store } from './store.ts';

/** What a reader did to one control, in a form that any member can repeat. */
interface Move {
  control: string;
  repeat(store: Store): void;
}

interface Group {
  members: Set<Store>;
  /** For members that start later. Of a run of moves of one control, only the last is kept. */
  moves: Move[];
}

const SHARED_VIEW_KEYS = ['phase', 'moment', 'length'];
const groups = new Map<string, Group>();
let relaying = false;

function controlAt(path: string, store: Store): FieldControl | undefined {
  return (Object.keys(controls) as FieldControl[]).find(
    (name) => controls[name](store).path === path,
  );
}

/**
 * One control is a different field in each scenario: `memory` is bytes under the teaching formula and
 * GiB of a real GPU, and `seq` is each member's own longest phase. So the value goes as shown.
 */
function controlMove(name: FieldControl, value: unknown, source: Store): Move {
  const scale = unitScale(name, source);
  const inUnitsOf = (store: Store): unknown =>
    typeof value === 'number'
      ? Number(((value / scale) * unitScale(name, store)).toPrecision(15))
      : value;
  return {
    control: name,
    repeat(store) {
      if (applies(name, store)) setControl(name, store, inUnitsOf(store));
    },
  };
}

/** Gives the function that turns each of a store's changes into the moves that it completes. */
function movesOf(store: Store): (change: Change) => Move[] {
  /** A slider whose box holds text, which is a number only once the engine has read it. */
  let unread: FieldControl | undefined;
  return (change) => {
    if (change.kind === 'view') {
      return Object.entries(change.view)
        .filter(([key]) => SHARED_VIEW_KEYS.includes(key))
        .map(([key, value]) => ({ control: key, repeat: (to) => to.setView({ [key]: value }) }));
    }
    if (change.kind === 'edit') {
      const name = controlAt(change.path, store);
      const waits = name && 'range' in controls[name](store) && typeof change.value !== 'number';
      unread = waits ? name : undefined;
      return name && !waits ? [controlMove(name, change.value, store)] : [];
    }
    if (change.kind !== 'answer' || !unread || store.pending || store.problem) return [];
    const move = controlMove(unread, store.resolved(controls[unread](store).path), store);
    unread = undefined;
    return [move];
  };
}

function relay(moves: Move[], stores: Store[]): void {
  relaying = true;
  try {
    for (const move of moves) for (const store of stores) move.repeat(store);
  } finally {
    relaying = false;
  }
}

/** Shares a store's controls with the others of its group. Returns the function that leaves. */
export function joinGroup(name: string, store: Store): () => void {
  const group = groups.get(name) ?? { members: new Set<Store>(), moves: [] };
  groups.set(name, group);
  relay(group.moves, [store]);
  group.members.add(store);
  const completedBy = movesOf(store);
  const unsubscribe = store.subscribe((change) => {
    if (relaying) return;
    for (const move of completedBy(change)) {
      if (group.moves.at(-1)?.control === move.control) group.moves.pop();
      group.moves.push(move);
      const others = [...group.members].filter((member) => member !== store);
      relay([move], others);
    }
  });
  return () => {
    unsubscribe();
    group.members.delete(store);
    if (group.members.size === 0) groups.delete(name);
  };
}
