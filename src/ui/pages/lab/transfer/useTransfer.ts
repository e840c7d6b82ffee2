import { shareOut } from '../../../../core/queue';
import type { Model } from '../../../../policies/contract';
import type { Config } from '../../../../training/config/schema';
import {
  CONTENDERS,
  playableTestbeds,
  testbedConfig,
  type Contender,
  type Testbed,
  type Weights,
} from '../../../../experiments/transfer';
import type { Calls } from '../../../../core/calls';
import { withWorkers } from '../../../../workers/open';
import type * as Evaluator from '../../../../workers/roles/evaluator';
import { useAnswer } from '../../../components/useAnswer';
import { fingerprint } from '../../../shell/results/keys';
import { keepParts, measuredKey, useResult } from '../../../shell/results/results';
import type { Job } from '../../../components/jobs/job';
import { useKeptJob } from '../kept';

const MOST_WORKERS = 4;
const CONTROLS: Contender[] = ['random', 'base'];

export interface Transfer extends Job {
  testbeds: Testbed[];
  /** Before the first update, nothing is trained. */
  contenders: Contender[];
  rewards(testbed: Testbed, contender: Contender): number[] | undefined;
  /** Of the table's cells. */
  done: number;
  count: number;
  start(): void;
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
  const [job, startJob] = useKeptJob(`transfer ${update} ${tasks}`);
  const { value: testbeds = [], error } = useAnswer(() => playableTestbeds(config), [config]);

  const contenders = update > 0 ? (Object.keys(CONTENDERS) as Contender[]) : CONTROLS;
  const keyOf = ({ title }: Testbed, contender: Contender): string =>
    [title, contender, CONTROLS.includes(contender) ? '' : fingerprint(network)].join();
  const rewards: Transfer['rewards'] = (testbed, contender) => measured[keyOf(testbed, contender)];
  const cells = testbeds.flatMap((testbed) => contenders.map((contender) => ({ testbed, contender })));
  const missing = cells.filter(({ testbed, contender }) => !rewards(testbed, contender));

  async function fill(
    api: Calls<typeof Evaluator>,
    { testbed, contender }: (typeof cells)[number],
  ): Promise<void> {
    const setup = { config: testbedConfig(config, testbed, tasks) };
    const { rewardByPosition } = await api.evaluateContender(contender, setup, { base, trained: network });
    keepParts(table, { [keyOf(testbed, contender)]: rewardByPosition });
  }

  return {
    ...job,
    error: error ?? job.error,
    testbeds,
    contenders,
    rewards,
    done: cells.length - missing.length,
    count: cells.length,
    start: () =>
      startJob((signal) =>
        withWorkers<typeof Evaluator>('evaluator', MOST_WORKERS, signal, (apis) =>
          shareOut(missing, apis, fill),
        ),
      ),
  };
}
