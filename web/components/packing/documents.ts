/** A phase's documents as the page edits them. */

import type { Documents } from '../../engine/types/generated/fields.ts';
import type { Phase } from '../../engine/types/scenario.ts';
import type { Store } from '../state/store.ts';

/** A preset's bare name is opened into the object that it stands for. */
export function documentsOf(phase: Phase | undefined): Documents | undefined {
  const documents = phase?.documents;
  return typeof documents === 'string' ? { preset: documents } : documents;
}

export function writtenDocuments(store: Store, phase: number): Documents | undefined {
  return documentsOf((store.get('phases') as Phase[] | undefined)?.[phase]);
}

/** One edit, which also removes what cannot stand beside the documents, or without them. */
export function setDocuments(store: Store, phase: number, documents: Phase['documents']): void {
  const changed = ({ documents: _, document_length: __, packing, ...rest }: Phase): Phase =>
    documents ? { ...rest, documents, ...(packing && { packing }) } : rest;
  const phases = store.get('phases') as Phase[];
  store.patch({ phases: phases.map((each, index) => (index === phase ? changed(each) : each)) });
}
