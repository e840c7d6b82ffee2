/** Helps the inspect worker to parse a large log. */
import { HELPER } from '../../logs/read/helper';

export const { readLines, readFile } = HELPER;
