/** Holds one opened log, so that neither reading it nor scoring it blocks the page. */
import type { CutReport } from '../../logs/cuts/weigh';
import { csvText, rolloutLines, turnTable } from '../../logs/inspect/exports';
import { Inspector, type Contents, type Question } from '../../logs/inspect/inspector';
import { Follower } from '../../logs/inspect/following';
import type { Finder, Matcher } from '../../logs/inspect/matching';
import { insightOfMeans } from '../../logs/inspect/means';
import { membersOf, type Members } from '../../logs/inspect/moves';
import { writeMeansReport } from '../../logs/report/means';
import { openRun, runIn, type Opened } from '../../logs/inspect/open';
import { scoreAll, type ScoredGroup } from '../../logs/inspect/pass';
import type { Side } from '../../logs/inspect/scoring';
import { InputError } from '../../core/errors';
import { range } from '../../core/math';
import { UnreadableLog } from '../../logs/read';
import type { Field } from '../../logs/read/fields';
import type { Columns } from '../../logs/read/format';
import { helperCount, type Hire, type Jobs } from '../../logs/read/team';
import type { Run, Sample } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { openNestedWorker, type Connection } from '../connection';
import { Answers, type CutsAsked, type Evidence, type Overview, type ToldInsight } from '../logAnswers';
import { filesOf, firstFilesOf, type LogSource } from '../logSources';
import { registry } from '../registry';
import type * as FinderRole from './finder';

export type Input = (LogSource & { columns?: Columns }) | { run: Run } | { lake: true };

/** A followed log is named by its server. */
export type Read = Contents & { name?: string };

/** Returned, not thrown, as an error loses its fields on the way to the page. */
export interface Refusal {
  refusal: string;
  fields: Field[];
}

export interface Scored extends Omit<ScoredGroup, 'index'> {
  origin?: Sample['origin'];
}

/** Tables here are small and of ever new shapes, where a GPU's readbacks and shader builds would only cost. */
const started = startWorkerBackend('wasm');
/** A first view is shown once reading has taken this long, if the rest will take `LONG_WAIT_MS` more. */
const FIRST_VIEW_MS = 500;
const LONG_WAIT_MS = 1500;
const PROGRESS_MS = 200;

let inspector: Inspector;
let answers: Answers | undefined;
let reading: { source: LogSource; follower: Follower } | undefined;
let isStopped = false;
let finder: Connection<typeof FinderRole> | undefined;
let searches = 0;
/** The cuts that were last weighed, which the report then holds too. */
let weighed: CutsAsked | undefined;

const find: Finder = (...given) => {
  if (!finder?.isAlive()) finder = openNestedWorker<typeof FinderRole>('finder');
  searches++;
  return finder.api.findIn(...given).finally(() => searches--);
};

const hire: Hire = (bytes) =>
  range(helperCount(bytes, navigator.hardwareConcurrency)).map(() => openNestedWorker<Jobs>('logHelper'));

function hold(log: Opened): Contents {
  inspector = new Inspector(log, registry, find);
  return inspector.contents();
}

/** Work on any other question ends, a regular expression's too. */
function answering(question: Question): Answers {
  if (answers?.inspector === inspector && JSON.stringify(answers.question) === JSON.stringify(question))
    return answers;
  if (answers) answers.isWanted = false;
  if (searches > 0) finder?.close();
  return (answers = new Answers(inspector, question));
}

function throttled(onProgress: (share: number) => unknown): (share: number) => boolean {
  let last = 0;
  return (share) => {
    if (performance.now() - last < PROGRESS_MS) return false;
    last = performance.now();
    void onProgress(share);
    return true;
  };
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof DOMException && error.name === 'NotReadableError')
    return {
      refusal: 'A file has changed since it was chosen. Choose it again, or follow it with credit-lab view.',
      fields: [],
    };
  if (!(error instanceof InputError)) throw error;
  return { refusal: error.message, fields: error instanceof UnreadableLog ? error.fields : [] };
}

/** Where reading breaks off, the last group may lack some of its rollouts. */
function startOf(log: Opened): Opened {
  const kept = Math.max(1, log.groups.length - 1);
  return { ...log, groups: log.groups.slice(0, kept), keys: log.keys.slice(0, kept) };
}

class Stopped extends Error {}

async function readLog(
  source: LogSource,
  columns: Columns | undefined,
  onProgress: (share: number, first?: Read) => unknown,
): Promise<Read> {
  const { files, others, name } = await firstFilesOf(source);
  const run = await runIn(files, registry);
  if (run) return { ...hold(run), name };
  const follower = new Follower({ columns, hire, follows: 'followed' in source });
  const { reader } = follower;
  reading = { source, follower };
  const report = throttled(onProgress);
  const start = performance.now();
  let [isShown, done] = [false, 0];
  const between = async (share: number): Promise<void> => {
    if (report((done = share))) await new Promise((resume) => setTimeout(resume));
    if (isStopped) throw new Stopped();
    const spent = performance.now() - start;
    if (isShown || spent < FIRST_VIEW_MS || (spent * (1 - share)) / share < LONG_WAIT_MS) return;
    isShown = true;
    try {
      void onProgress(share, { ...hold(startOf(reader.log())), name });
    } catch (error) {
      // The rest of the log may hold what its start lacks.
      if (!(error instanceof UnreadableLog)) throw error;
    }
  };
  await reader.read(files, others, between).catch((error) => {
    if (!(error instanceof Stopped)) throw error;
  });
  const log = isStopped ? startOf(reader.log()) : reader.log();
  if (isStopped)
    log.warnings.unshift(
      `Reading was stopped at ${Math.floor(100 * done)}%, so this is only the start of the log.`,
    );
  return { ...hold(log), name };
}

/** A long log gives a `first` view of its start, which can be asked about while the rest is read. */
export async function open(
  input: Input,
  onProgress: (share: number, first?: Read) => unknown,
): Promise<Read | Refusal> {
  await started;
  try {
    if ('run' in input) return hold(openRun(input.run));
    if ('lake' in input)
      return hold(
        openRun(
          await (await import('../../experiments/sampleRun')).sampleRun((share) => void onProgress(share)),
        ),
      );
    return await readLog(input, input.columns, onProgress);
  } catch (error) {
    return refusalOf(error);
  }
}

/** `open` then returns what it has read. */
export function stop(): void {
  isStopped = true;
}

export interface Refreshed {
  read: Read;
  /** Of the groups that were asked about. */
  before: Members;
  after: Members;
}

/** Reads what a followed log has gained. Undefined if it has not changed. `address` holds the server's present token. */
export async function refresh(address: string, keys: string[]): Promise<Refreshed | undefined> {
  if (!reading || isStopped) return undefined;
  const { files, others, name } = await filesOf(Object.assign(reading.source, { followed: address }));
  const log = await reading.follower.look(files, others);
  return (
    log && {
      before: membersOf(inspector.log, keys),
      after: membersOf(log, keys),
      read: { ...hold(log), name },
    }
  );
}

export function overview(question: Question, onProgress?: (share: number) => unknown): Promise<Overview> {
  return Object.assign(answering(question), { onProgress: onProgress && throttled(onProgress) }).overview();
}

export function insight(question: Question): Promise<ToldInsight> {
  return answering(question).insight();
}

export function evidence(question: Question, id: string): Promise<Evidence | undefined> {
  return answering(question).evidence(id);
}

export function series(question: Question, measure: string, by?: string): ReturnType<Answers['series']> {
  return answering(question).series(measure, by);
}

/** `keys` are those of the groups with a lost win, by their index. */
export async function cuts(
  question: Question,
  asked: CutsAsked,
  onProgress: (share: number) => unknown,
): Promise<{ report: CutReport; keys: Record<number, string> }> {
  const own = answering(question);
  const report = await own.cuts(asked, throttled(onProgress));
  weighed = asked;
  const lost = report.rules.flatMap((rule) => rule.lost);
  return {
    report,
    keys: Object.fromEntries(lost.map(({ group }) => [group, own.inspector.log.keys[group]])),
  };
}

/** One group under each side. Undefined if the log has no such group. */
export async function score(question: Question, key: string, sides: Side[]): Promise<Scored[] | undefined> {
  const { log } = answering(question).inspector;
  const index = log.keys.indexOf(key);
  if (index < 0) return undefined;
  const scored = sides.map((side) =>
    scoreAll(log, [index], { side, edits: question.edits, isFull: true }, registry),
  );
  return (await Promise.all(scored)).map(([{ group, credit }]) => ({
    group,
    credit,
    origin: log.run?.samples[index].origin,
  }));
}

export type Hits = Awaited<ReturnType<Matcher['hits']>> & { matched?: number[] };

/** What the filter, and that of `marks`, find in one group. */
export async function hits(question: Question, key: string, marks = ''): Promise<Hits | undefined> {
  const own = answering(question);
  const { log, matcher } = own.inspector;
  const index = log.keys.indexOf(key);
  const filter = `${question.filter ?? ''} ${marks}`.trim();
  if (index < 0 || !filter) return undefined;
  const [group] = await log.withText([index]);
  return {
    ...(await matcher.hits(filter, group)),
    matched: question.filter ? await own.matched(index) : undefined,
  };
}

/** Each piece becomes a blob at once, which the browser may move to disk. */
async function blobOf(pieces: AsyncIterable<string>, start = ''): Promise<Blob> {
  const blobs = [new Blob([start])];
  for await (const piece of pieces) blobs.push(new Blob([piece]));
  return new Blob(blobs);
}

export async function exported(
  format: 'jsonl' | 'csv' | 'html',
  question: Question,
  name: string,
): Promise<Blob> {
  const { means, warnings } = inspector.log;
  if (means) return new Blob([writeMeansReport(name, insightOfMeans(means), warnings)]);
  if (format === 'jsonl') return blobOf(rolloutLines(inspector, question));
  // The byte order mark tells spreadsheets that it is UTF-8.
  if (format === 'csv') return blobOf(csvText(await turnTable(inspector, question)), '\uFEFF');
  // It has answers of its own, so that it is finished whatever is asked meanwhile.
  return new Blob([await new Answers(inspector, question).report(name, weighed)]);
}
