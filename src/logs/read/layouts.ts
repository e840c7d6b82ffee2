/** What the folders of some trainers mean: which files are logs, which describe them, and which would count twice. */
import { bucketed } from '../../core/lists';
import { maximum } from '../../core/math';
import { joinedBytes, type LogFile } from './containers/content';
import { PACKED, passedOver } from './folders';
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

const EVENT = /^(.*\bevents)\/(?:\d+|event-\d+-[\w-]+)\.json$/;

/** OpenHands keeps each event of a conversation in a file of its own. Together they read as one list. */
function withEventsJoined(files: LogFile[]): LogFile[] {
  return bucketed(files, (file) => EVENT.exec(file.path)?.[1] ?? file).map((own) => {
    const folder = EVENT.exec(own[0].path)?.[1];
    if (folder === undefined) return own[0];
    const parts = own.flatMap(({ blob }, at) => [new Blob([at === 0 ? '[' : ',']), blob]);
    return {
      path: `${folder}.json`,
      blob: joinedBytes([...parts, new Blob([']'])]),
      modified: maximum(own.map(({ modified = 0 }) => modified)),
    };
  });
}

const PRIME_RL = /(^|\/)step_\d+\/(train|eval)\/(all|effective)\/[^/]+$/;

export function layoutOf(files: LogFile[]): Layout {
  const layout = harbor(withEventsJoined(files));
  const paths = new Set(files.map(({ path }) => path));
  const leftOut: Record<string, (path: string) => boolean> = {
    "prime-rl's indexes and unfinished traces": (path) =>
      /(^|\/)traces\/(live\/|.*\.index\.jsonl$)/.test(path),
    "NeMo-Gym's inputs, with no rollouts": (path) =>
      files.length > 1 && /_materialized_inputs\.jsonl$/.test(path),
    'the rollouts in "effective" are in "all" too': (path) =>
      PRIME_RL.exec(path)?.[3] === 'effective' && paths.has(path.replace(/effective(?=\/[^/]+$)/, 'all')),
    'a summary, with no rollouts': (path) =>
      files.length > 1 && /(^|\/)aggregated_results\.jsonl$/.test(path),
    'a compressed copy of a file beside it': (path) =>
      PACKED.test(path) && paths.has(path.replace(/\.\w+$/, '')),
  };
  for (const [reason, test] of Object.entries(leftOut)) {
    layout.notes.push(...passedOver(layout.logs.map(({ path }) => path).filter(test), reason));
    layout.logs = layout.logs.filter(({ path }) => !test(path));
  }
  // Annotations come after the traces that they are about.
  const isAnnotation = ({ path }: LogFile): number => Number(/(^|\/)annotations\//.test(path));
  layout.logs.sort((a, b) => isAnnotation(a) - isAnnotation(b));
  return layout;
}
