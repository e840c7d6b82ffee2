import { alchemy } from '../alchemy';
import { lake } from '../lake';

export const COD_ENVIRONMENTS = { lake, alchemy };
