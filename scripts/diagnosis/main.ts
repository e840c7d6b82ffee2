/** How often Inspect alarms at healthy runs and names planted faults, for docs/results.md: npx tsx scripts/diagnosis/main.ts FIRST_SEED [HEALTHY] [EACH_FAULT] */
import { range } from '../../src/core/math';
import { deriveSeed, Rng } from '../../src/core/rng';
import type { Finding } from '../../src/logs/diagnose/finding';
import { startBackend } from '../../src/training/backend';
import { inspect } from '../../test/logs/inspecting';
import { open } from '../../test/logs/logFiles';
import { FAULTS, type Fault } from './faults';
import { filesOf } from './layouts';
import { healthyRun, type Run } from './run';
import { assign, TRAINERS } from './trainers';

/** A fault needs some rollouts to show in. */
const ROOM_FOR_FAULT = { steps: 12, size: 4 };

async function diagnosed(
  seed: number,
  name: string,
  fault?: Fault,
): Promise<{ run: Run; findings: Finding[]; about: string }> {
  const rng = new Rng(deriveSeed(seed, name));
  const names = Object.keys(TRAINERS).filter((one) => fault?.layouts.includes(TRAINERS[one].layout) ?? true);
  const trainer = fault ? rng.pick(names) : names[seed % names.length];
  const { layout, open: openTrainer } = TRAINERS[trainer];
  const run = healthyRun(rng, {
    hasTurns: layout === 'turns',
    ...(fault && { ...ROOM_FOR_FAULT, ...fault.wishes }),
  });
  const struck = fault
    ? (fault.among?.(run.steps, rng) ?? run.steps.slice(rng.pick([0, run.steps.length / 2])))
    : [];
  fault?.plant?.(struck, run, rng);
  const healthy = openTrainer?.(rng, run);
  const faulty = healthy && fault?.advantages?.(healthy, rng);
  for (const step of healthy ? run.steps : [])
    assign(step, run, (struck.includes(step) && faulty) || healthy!);
  const { findings } = await inspect(await open(filesOf(run, layout)));
  const [[first]] = run.steps;
  const about = `${name}, seed ${seed}: ${trainer}, ${run.steps.length} × ${run.steps[0].length} × ${first.samples.length}, ${Object.keys(run.grade(true, 1))}`;
  return { run, findings, about };
}

function show(about: string, findings: Finding[]): void {
  console.log(`  ${about}`);
  for (const { severity, title, detail } of findings)
    console.log(`    ${severity}: ${title}${process.env.VERBOSE ? `. ${detail}` : ''}`);
}

await startBackend('wasm');
const [first = 1, healthyRuns = 200, eachFault = 12] = process.argv.slice(2).map(Number);
const seeds = (count: number): number[] => range(count).map((at) => first + at);

const alarms = { problem: 0, warning: 0 };
for (const seed of seeds(healthyRuns)) {
  const { findings, about } = await diagnosed(seed, 'healthy');
  const raised = findings.filter(({ severity }) => severity !== 'note');
  for (const severity of ['problem', 'warning'] as const)
    alarms[severity] += Number(raised.some((one) => one.severity === severity));
  if (raised.length > 0) show(about, raised);
}
console.log(
  `Of ${healthyRuns} healthy runs, ${alarms.problem} get a problem and ${alarms.warning} a warning.`,
);

let named = 0;
for (const [name, fault] of Object.entries(FAULTS)) {
  let own = 0;
  for (const seed of seeds(eachFault)) {
    const { run, findings, about } = await diagnosed(seed, name, fault);
    const isNamed = findings.slice(0, 3).some((finding) => fault.isNamed(finding, run));
    own += Number(isNamed);
    if (!isNamed || process.env.VERBOSE === 'all') show(about, findings.slice(0, 4));
  }
  console.log(`${name}: ${own} of ${eachFault}`);
  named += own;
}
console.log(
  `The cause is among the first three findings in ${named} of ${eachFault * Object.keys(FAULTS).length} runs.`,
);
