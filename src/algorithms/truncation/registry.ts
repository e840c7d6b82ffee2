import { byName } from '../../core/settings';
import { random } from './methods/random';
import { redundancy } from './methods/redundancy';
import { t3 } from './methods/t3';
import type { Rule } from './rule';
import { truncationSection } from './options';

const none: Rule = { name: 'none', title: 'None', uses: [], check: () => undefined };

export const RULES = byName([none, t3, redundancy, random]);

export const truncationOptions = truncationSection(RULES);
