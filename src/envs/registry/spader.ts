import { island } from '../island';
import { search } from '../search';

export const SPADER_ENVIRONMENTS = { search, island };
