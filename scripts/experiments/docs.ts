/** Brings the README and the docs into line with the results file: `npm run experiments:docs`. */
import { readFileSync, writeFileSync } from 'node:fs';
import results from '../../src/experiments/results/results.data.json';
import { filled, PAGES } from './pages';

for (const page of PAGES) writeFileSync(page, await filled(readFileSync(page, 'utf8'), results));
