/** What a helper thread does for the thread that reads a log. */
import { transfer } from 'comlink';
import { InputError } from '../../core/errors';
import { keepInMemory, type Keep } from './containers/content';
import { FileReading } from './fileReading';
import { packTurns } from './pieces';
import { RecordReader, type Haul } from './records';
import { Team, type FileJob, type Jobs, type LinesJob, type ReadLines, type WholeFile } from './team';

/** A file that unpacks to more is left to the reading thread, which can keep it on disk. */
const MOST_UNPACKED = 2 ** 27;

async function readLines({ plan, lines, firstRow }: LinesJob): Promise<ReadLines> {
  const learnt = structuredClone(plan.learnt);
  return { haul: new RecordReader({ ...plan, learnt }).takeLines(lines, firstRow), learnt };
}

/** Undefined for a file that has only means by step. */
async function readFile({ path, bytes, sidecars, ...around }: FileJob): Promise<WholeFile | undefined> {
  let kept = 0;
  const keep: Keep = (block) => {
    if ((kept += block.length) > MOST_UNPACKED) throw new InputError('It is too large for a helper.');
    return keepInMemory(block);
  };
  const blob = bytes instanceof Uint8Array ? keepInMemory(bytes) : bytes;
  const reading = new FileReading({ path, blob }, 0, { ...around, keep });
  reading.sidecars = sidecars;
  await reading.read(new Team(JOBS), () => {}, false);
  return reading.curves ? undefined : reading.whole();
}

export const JOBS: Jobs = { readLines, readFile };

function forSending<Result extends { haul: Haul; text?: Uint8Array } | undefined>(result: Result): Result {
  if (!result) return result;
  packTurns(result.haul.pieces);
  return transfer(result, result.text ? [result.text.buffer] : []);
}

/** What a helper thread exposes. */
export const HELPER: Jobs = {
  readLines: (job) => readLines(job).then(forSending),
  readFile: (job) => readFile(job).then(forSending),
};
