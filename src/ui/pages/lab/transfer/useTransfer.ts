import { useEffect, useState } from 'react';
import { messageOf } from '../../../../core/errors';
import { range, ratio } from '../../../../core/math';
import type { Model } from '../../../../policies/contract';
import type { Config } from '../../../../training/config/schema';
import {
  CONTENDERS,
  testbedConfig,
  playableTestbeds,
  type Contender,
  type Testbed,
  type Weights,
} from '../../../../experiments/transfer';
import { openWorker } from '../../../../workers/open';
import type * as Evaluator from '../../../../workers/roles/evaluator';
import { untilNextRun, useKept } from '../kept';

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
  const [measured, setMeasured] = useKept<Record<string, number[]>>('transfer table', {});
  const [job, setJob] = useKept<Job | undefined>('transfer job', undefined);
  const [failure, setFailure] = useKept('transfer failure', '');
  const [listed, setListed] = useState<{ testbeds: Testbed[]; failure?: string }>({ testbeds: [] });
  useEffect(() => {
    playableTestbeds(config).then(
      (testbeds) => setListed({ testbeds }),
      (error) => setListed({ testbeds: [], failure: messageOf(error) }),
    );
  }, [config]);

  const { testbeds } = listed;
  const contenders = update > 0 ? (Object.keys(CONTENDERS) as Contender[]) : CONTROLS;
  const keyOf = ({ title }: Testbed, contender: Contender): string =>
    [title, contender, tasks, CONTROLS.includes(contender) ? 0 : update].join();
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
        setMeasured((all) => ({ ...all, [keyOf(testbed, contender)]: rewardByPosition! }));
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
    failure: listed.failure ?? failure,
  };
}
