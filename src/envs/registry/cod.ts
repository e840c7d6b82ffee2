import { alchemy } from '../alchemy';
import { lake } from '../lake';
import { terminal } from '../terminal';

export const COD_ENVIRONMENTS = { lake, alchemy, terminal };
