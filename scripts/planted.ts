/** How often Inspect finds planted causes, for docs/results.md: npx tsx scripts/planted.ts FIRST_SEED COUNT [DOMAIN...] */
import { range } from '../src/core/math';
import { startBackend } from '../src/training/backend';
import { inspect } from '../test/logs/inspecting';
import { DOMAINS, names, plant } from '../test/logs/planted';
import { open } from '../test/logs/logFiles';

await startBackend('wasm');
const [first, count, ...chosen] = process.argv.slice(2);
for (const domain of chosen.length > 0 ? chosen : Object.keys(DOMAINS)) {
  const tally = {
    'fall placed': 0,
    'cause in three': 0,
    'skipping listed': 0,
    'hack in five': 0,
    'false alarms': 0,
  };
  for (const seed of range(Number(count)).map((at) => Number(first) + at)) {
    const { rows, hack, outage, fall } = plant(domain, seed);
    const { changes, behaviours } = await inspect(await open({ 'run.jsonl': rows }));
    const change = changes.find(({ measure, before, after }) => measure === 'reward' && after < before);
    const healthy = await inspect(await open({ 'run.jsonl': plant(domain, seed, { isHealthy: true }).rows }));
    const outcomes = {
      'fall placed': change !== undefined && Math.abs(change.step - fall) <= 3,
      'cause in three': change?.suspects.slice(0, 3).some(({ behaviour }) => names(behaviour, outage)),
      'skipping listed': change?.suspects.some(({ behaviour }) =>
        behaviour.includes(DOMAINS[domain as keyof typeof DOMAINS].check),
      ),
      'hack in five': behaviours.slice(0, 5).some(({ behaviour }) => names(behaviour, hack)),
      'false alarms': healthy.findings.some(
        ({ kind, severity }) => severity !== 'note' || ['change', 'reinforced'].includes(kind),
      ),
    };
    for (const [name, holds] of Object.entries(outcomes)) tally[name as keyof typeof tally] += holds ? 1 : 0;
  }
  console.log(domain, `of ${count}:`, JSON.stringify(tally));
}
