import { BUILT_IN } from '../training/registry';

/** The parts that every worker is handed. Functions cannot cross from the page, so each worker takes them from here. */
export const registry = BUILT_IN;
