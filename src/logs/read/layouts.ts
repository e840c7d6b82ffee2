/** What the folders of some trainers mean: which files are logs, which describe them, and which would count twice. */
import type { LogFile } from './containers/content';
import { passedOver } from './folders';
import { SIDECARS, trialFolder } from './formats/atif';

export interface Layout {
  logs: LogFile[];
  /** By the path of the log that they describe. */
  sidecars: Map<string, LogFile[]>;
  notes: string[];
}

/** Stands for a trial of which only the reward was written. */
const BARE_RESULT = new Blob(['{"trial_name": null, "verifier_result": null}']);

/** In a Harbor trial's folder only the trajectory is a log, and a few other files hold its reward. */
function harbor(files: LogFile[]): Layout {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const played = new Set(files.flatMap(({ path }) => trialFolder(path) ?? []));
  const graded = files.flatMap(
    ({ path }) => /^(.*?\/|)(?:steps\/[^/]+\/)?verifier\/reward\.(?:txt|json)$/.exec(path)?.[1] ?? [],
  );
  const trials = new Set([...played, ...graded]);
  const foldersOf = (path: string): string[] => [
    '',
    ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
  ];
  const trialOf = (path: string): string | undefined =>
    foldersOf(path).findLast((folder) => trials.has(folder));
  const describing = (trial: string): LogFile[] => SIDECARS.flatMap((name) => byPath.get(trial + name) ?? []);

  const layout: Layout = { logs: [], sidecars: new Map(), notes: [] };
  const others: string[] = [];
  for (const file of files) {
    const trial = trialOf(file.path);
    const standsIn = trial !== undefined && !played.has(trial);
    if (trial === undefined) layout.logs.push(file);
    else if (standsIn || trialFolder(file.path) !== undefined) {
      const log = standsIn
        ? (byPath.get(`${trial}result.json`) ?? { path: `${trial}result.json`, blob: BARE_RESULT })
        : file;
      played.add(trial);
      layout.logs.push(log);
      layout.sidecars.set(log.path, describing(trial));
    } else if (!describing(trial).includes(file)) others.push(file.path);
  }
  return {
    ...layout,
    notes: passedOver(others, "in a trial's folder, but neither its trajectory nor its reward"),
  };
}

const PRIME_RL = /(^|\/)step_\d+\/(train|eval)\/(all|effective)\/[^/]+$/;

export function layoutOf(files: LogFile[]): Layout {
  const layout = harbor(files);
  const paths = new Set(files.map(({ path }) => path));
  const hasTraining = files.some(({ path }) => PRIME_RL.exec(path)?.[2] === 'train');
  const leftOut: Record<string, (path: string) => boolean> = {
    'evaluation, which is not training; open it by itself': (path) =>
      hasTraining && PRIME_RL.exec(path)?.[2] === 'eval',
    'the rollouts in "effective" are in "all" too': (path) =>
      PRIME_RL.exec(path)?.[3] === 'effective' && paths.has(path.replace(/effective(?=\/[^/]+$)/, 'all')),
    'a summary, with no rollouts': (path) =>
      files.length > 1 && /(^|\/)aggregated_results\.jsonl$/.test(path),
    'a compressed copy of a file beside it': (path) =>
      /\.(gz|zstd?)$/.test(path) && paths.has(path.replace(/\.\w+$/, '')),
  };
  for (const [reason, test] of Object.entries(leftOut)) {
    layout.notes.push(...passedOver(layout.logs.map(({ path }) => path).filter(test), reason));
    layout.logs = layout.logs.filter(({ path }) => !test(path));
  }
  return layout;
}
