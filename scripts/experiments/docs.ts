/** Brings the manual into line with the results file and the settings: `npm run experiments:docs`. */
import { readFileSync, writeFileSync } from 'node:fs';
import results from '../../src/experiments/results/results.data.json';
import { PAGES } from '../manual/pages';
import { filled } from './pages';

for (const page of PAGES) writeFileSync(page, await filled(readFileSync(page, 'utf8'), results));
