import { messageOf } from '../../../../core/errors';
import { range, ratio } from '../../../../core/math';
import type { Model } from '../../../../policies/contract';
import type { Config } from '../../../../training/config/schema';
import {
  CONTENDERS,
  testbedConfig,
  type Contender,
  type Testbed,
  type Weights,
} from '../../../../experiments/transfer';
import { openWorker } from '../../../../workers/open';
import type * as Evaluator from '../../../../workers/roles/evaluator';
import { fingerprint } from '../../../shell/results/keys';
import { keepParts, measuredKey, useResult } from '../../../shell/results/results';
import { untilNextRun, useKept } from '../kept';
import { useTestbeds } from './useTestbeds';

const MOST_WORKERS = 4;
const CONTROLS: Contender[] = ['random', 'base'];

/** The table that is being filled. */
interface Job {
  update: number;
  tasks: number;
  stopping: AbortController;
}

export interface Transfer {
  testbeds: Testbed[];
  /** Before the first update, nothing is trained. */
  contenders: Contender[];
  rewards(testbed: Testbed, contender: Contender): number[] | undefined;
  /** The share of the table that is filled. */
  progress: number;
  running: boolean;
  start(): void;
  stop(): void;
  failure?: string;
}

/** Fills the transfer table in workers, cell by cell. It goes on while another tab is open. */
export function useTransfer(
  config: Config,
  base: Model,
  { update, network }: Weights,
  tasks: number,
): Transfer {
  const table = measuredKey('transfer', { ...config, updates: 0 }, base, tasks);
  const { parts: measured } = useResult<number[]>(table);
  const [job, setJob] = useKept<Job | undefined>('transfer job', undefined);
  const [failure, setFailure] = useKept('transfer failure', '');
  const { testbeds, error } = useTestbeds(config);

  const contenders = update > 0 ? (Object.keys(CONTENDERS) as Contender[]) : CONTROLS;
  const keyOf = ({ title }: Testbed, contender: Contender): string =>
    [title, contender, CONTROLS.includes(contender) ? '' : fingerprint(network)].join();
  const rewards: Transfer['rewards'] = (testbed, contender) => measured[keyOf(testbed, contender)];
  const cells = testbeds.flatMap((testbed) => contenders.map((contender) => ({ testbed, contender })));
  const missing = cells.filter(({ testbed, contender }) => !rewards(testbed, contender));
  const stop = (): void => job?.stopping.abort();

  async function start(): Promise<void> {
    stop();
    const own = { update, tasks, stopping: new AbortController() };
    const signal = AbortSignal.any([own.stopping.signal, untilNextRun()]);
    const workers = range(Math.min(navigator.hardwareConcurrency, MOST_WORKERS)).map(() =>
      openWorker<typeof Evaluator>('evaluator'),
    );
    const end = (): void => {
      for (const worker of workers) worker.close();
      setJob((current) => (current === own ? undefined : current));
    };
    signal.addEventListener('abort', end);
    setJob(own);
    setFailure('');
    const queue = [...missing];
    const work = workers.map(async ({ api }) => {
      for (let cell = queue.shift(); cell; cell = queue.shift()) {
        const { testbed, contender } = cell;
        const setup = { config: testbedConfig(config, testbed, tasks) };
        const { rewardByPosition } = await api.evaluateContender(contender, setup, {
          base,
          trained: network,
        });
        keepParts(table, { [keyOf(testbed, contender)]: rewardByPosition });
      }
    });
    await Promise.all(work).catch((error) => signal.aborted || setFailure(messageOf(error)));
    own.stopping.abort();
  }

  return {
    testbeds,
    contenders,
    rewards,
    progress: ratio(cells.length - missing.length, cells.length),
    running: job?.update === update && job.tasks === tasks,
    start: () => void start(),
    stop,
    failure: error ?? failure,
  };
}
