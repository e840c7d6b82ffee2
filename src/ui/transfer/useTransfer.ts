import { useEffect, useState } from 'react';
import { messageOf } from '../../core/errors';
import { range, ratio } from '../../core/math';
import type { Model } from '../../policies/contract';
import type { Config } from '../../training/config/schema';
import {
  CONTENDERS,
  testbedConfig,
  playableTestbeds,
  type Contender,
  type Policies,
  type Testbed,
} from '../../analysis/transfer';
import { openWorker } from '../../workers/open';
import type * as Evaluator from '../../workers/roles/evaluator';

const MOST_WORKERS = 4;

function cellsOf(testbeds: Testbed[]): { testbed: Testbed; contender: Contender }[] {
  return testbeds.flatMap((testbed) =>
    (Object.keys(CONTENDERS) as Contender[]).map((contender) => ({ testbed, contender })),
  );
}

/** Reward by position. It outlives the panel, so that a look at another tab loses nothing. */
const measured = new WeakMap<Model, Map<string, number[]>>();

function resultsOf(network: Model): Map<string, number[]> {
  if (!measured.has(network)) measured.set(network, new Map());
  return measured.get(network)!;
}

const keyOf = ({ title }: Testbed, contender: Contender, tasks: number): string =>
  `${title}/${contender}/${tasks}`;

export interface Transfer {
  testbeds: Testbed[];
  rewards(testbed: Testbed, contender: Contender): number[] | undefined;
  /** The share of the table that is filled. */
  progress: number;
  running: boolean;
  setRunning(running: boolean): void;
  failure?: string;
}

/** Fills the transfer table in workers, cell by cell. */
export function useTransfer(config: Config, { base, trained }: Policies, tasks: number): Transfer {
  const [running, setRunning] = useState(false);
  const [failure, setFailure] = useState<string>();
  const [, countResult] = useState(0);
  const [testbeds, setTestbeds] = useState<Testbed[]>([]);
  useEffect(
    () => void playableTestbeds(config).then(setTestbeds, (error) => setFailure(messageOf(error))),
    [config],
  );

  useEffect(() => {
    if (!running) return;
    const results = resultsOf(trained);
    const queue = cellsOf(testbeds).filter(
      ({ testbed, contender }) => !results.has(keyOf(testbed, contender, tasks)),
    );
    const workers = range(Math.min(navigator.hardwareConcurrency, MOST_WORKERS)).map(() =>
      openWorker<typeof Evaluator>('evaluator'),
    );
    let wanted = true;
    const finish = (error?: unknown): void => {
      if (!wanted) return;
      setFailure(error === undefined ? undefined : messageOf(error));
      setRunning(false);
    };
    const work = workers.map(async ({ api }) => {
      for (let cell = queue.shift(); cell; cell = queue.shift()) {
        const { testbed, contender } = cell;
        const setup = { config: testbedConfig(config, testbed, tasks) };
        const { rewardByPosition } = await api.evaluateContender(contender, setup, { base, trained });
        results.set(keyOf(testbed, contender, tasks), rewardByPosition!);
        countResult((count) => count + 1);
      }
    });
    Promise.all(work).then(() => finish(), finish);
    return () => {
      wanted = false;
      for (const worker of workers) worker.close();
    };
  }, [running, testbeds, config, base, trained, tasks]);

  const rewards: Transfer['rewards'] = (testbed, contender) =>
    resultsOf(trained).get(keyOf(testbed, contender, tasks));
  const cells = cellsOf(testbeds);
  const filled = cells.filter(({ testbed, contender }) => rewards(testbed, contender));
  return { testbeds, rewards, progress: ratio(filled.length, cells.length), running, setRunning, failure };
}
