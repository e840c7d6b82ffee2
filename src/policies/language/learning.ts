import type { Learning } from '../contract';
import { loadBase, type BaseName } from './bases';
import { sliceContexts, type Contexts } from './contexts';
import { addGradients } from './manyGradients';
import type { LanguageModel } from './model';
import { preparePass } from './pass';

export const learning: Learning<LanguageModel, Contexts, { base: BaseName }> = {
  base: ({ options }) => loadBase(options.base),
  prepare: preparePass,
  addGradients,
  slice: sliceContexts,
  inShards: true,
  /** A pass holds one shard, whatever the batch. What grows is the record, of which a few copies are alive. */
  footprint: ({ tokens }) => ({ memory: 8 * tokens.byteLength, largestBuffer: 0 }),
};
