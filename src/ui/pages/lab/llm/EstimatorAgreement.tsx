import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { OWN } from '../../../../algorithms/advantages/methods/own';
import { ESTIMATORS } from '../../../../algorithms/advantages/options';
import { agreementCells, AGREEMENTS, agreementsOf } from '../../../../experiments/truth/agreement';
import type { RolloutTruth } from '../../../../experiments/truth/runTruth';
import type { Run } from '../../../../training/run';
import { Hint } from '../../../components/blocks';
import { DataTable } from '../../../components/DataTable';
import { useIsAllowed, useOwnCode } from '../../../components/own/store';
import { nameIn, TEMPLATES } from '../../../components/own/templates';
import { useAnswer } from '../../../components/useAnswer';
import { inWorker } from './session';

/** The run's own estimator once it is agreed to, or else the one that the visitor is writing. */
function useOwnEstimator({ config: { credit } }: Run): string {
  const draft = useOwnCode(({ recent }) => recent[0]);
  const isAllowed = useIsAllowed(credit.code);
  if (credit.code && isAllowed) return credit.code;
  return Object.values(TEMPLATES).includes(draft) ? '' : draft;
}

export function EstimatorAgreement({ run, truths }: { run: Run; truths: RolloutTruth[] }): ReactNode {
  const { config, samples } = run;
  const code = useOwnEstimator(run);
  const builtIn = useAnswer(() => inWorker((api) => api.advantages({ config, samples })), [config, samples]);
  // Apart from the others, as it may fail.
  const own = useAnswer(async () => {
    const withCode = { ...config, credit: { ...config.credit, code } };
    return code ? inWorker((api) => api.advantages({ config: withCode, samples }, [OWN])) : {};
  }, [config, samples, code]);
  if (builtIn.pending || own.pending) return null;
  const answers = [builtIn, own];
  const advantages = Object.assign({}, ...answers.map(({ value, error }) => (error ? {} : value)));
  return (
    <div>
      <h3 className="card-title">The estimators against the true credit</h3>
      <DataTable
        label="The estimators against the true credit"
        head={['Estimator', ...Object.values(AGREEMENTS)]}
        rows={agreementsOf(truths, advantages).map((row) => [
          row.estimator === OWN ? `Yours: ${nameIn(code)}` : ESTIMATORS[row.estimator].title,
          ...agreementCells(row),
        ])}
      />
      <Text size="xs" c="var(--bad)" mt={4} className="wraps">
        {answers.flatMap(({ error }) => error ?? []).join(' ')}
      </Text>
      <Hint mt={4}>
        An estimator finds the decisive turn if that turn has the strongest advantage of its rollout. One that
        gives all turns the same is guessing. The sign is judged only where the true credit is clear.
        {!code && ' An estimator that you write on the Bench is added here.'}
      </Hint>
    </div>
  );
}
