import { Group as Row, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { turnsOf, type Group, type GroupCredit } from '../../../core/rollout';
import { isExact } from '../../../experiments/truth/entrants';
import { clearSign, marginOf, signOf, type TrueCredit } from '../../../experiments/truth/measures';
import type { Subject } from '../../../workers/roles/truth';
import { Hint } from '../blocks';
import type { Cell } from '../credit/cell';
import { CreditMap, type Annotation } from '../credit/CreditMap';
import { Probabilities } from '../credit/Probabilities';
import { Transcript } from '../credit/Transcript';
import { fixed, plural, signed } from '../format';
import classes from '../Layout.module.css';
import { JobBar } from '../jobs/JobBar';
import { Select } from '../controls/Select';
import { TokenTruth } from './TokenTruth';
import { keyOf, useJobs } from './useJobs';

const FORKS = [32, 128, 512, 2048];

function Working({ truth, estimate }: { truth?: TrueCredit; estimate: number }): ReactNode {
  if (!truth) return <Text size="sm">This turn has not been measured yet.</Text>;
  const { q, v, credit, error, forks } = truth;
  const sign = clearSign(truth);
  const worth =
    error === 0 && sign === 0
      ? `${forks > 0 ? 'Every fork ended alike, so as far as they show, this' : 'This'} action made no difference`
      : sign === 0
        ? 'The 95% interval holds 0, so its sign is not known'
        : `This action was ${sign > 0 ? 'better' : 'worse'} than the policy's average here`;
  return (
    <Stack gap={4} className="numeric" role="group" aria-label="True credit of the turn">
      <Text fw={600}>
        Q − V = {fixed(q, 3)} − {fixed(v, 3)} = {signed(credit, 3)}
        {forks > 0 && ` ± ${fixed(error, 3)}`}
      </Text>
      <Hint>
        {forks === 0
          ? 'Q is the expected reward to come if this action is kept, and V if it is drawn again. Both are exact.'
          : `Q is the mean of ${forks} forks that keep this action, and V of ${forks} that draw it again. ± is one standard error; the 95% interval is ${signed(credit - marginOf(truth), 3)} to ${signed(credit + marginOf(truth), 3)}.`}
      </Hint>
      <Text size="sm">
        {worth}. The estimate gave it {signed(estimate, 3)}
        {sign * signOf(estimate) < 0 ? ', the wrong way' : ''}.
      </Text>
    </Stack>
  );
}

/** A probe's groups come with their true credit. */
function exactTruths({ setup }: Subject, { rollouts }: Group): TrueCredit[][] | undefined {
  const turns = rollouts.map(turnsOf);
  if (!isExact(setup.config) || turns.flat().some(({ measured }) => measured?.q === undefined))
    return undefined;
  const exact = ({ q, v }: Record<string, number>): TrueCredit => ({
    q,
    v,
    credit: q - v,
    error: 0,
    forks: 0,
  });
  return turns.map((own) => own.map(({ measured }) => exact(measured!)));
}

interface Props {
  subject: Subject;
  group: Group;
  credit: GroupCredit;
  /** The estimate's name. */
  title: string;
  /** More controls for the bar. */
  children?: ReactNode;
  onStart?(): void;
}

/** An estimator's credit map beside the measured one, which fills in as the forks finish. */
export function TruthMaps({ subject, group, credit, title, children, onStart }: Props): ReactNode {
  const jobs = useJobs<TrueCredit>('turns', keyOf(subject));
  const exact = exactTruths(subject, group);
  const [chosenForks, setForks] = useState<number>();
  // A language model's forks cost far more.
  const forks = chosenForks ?? Number(jobs.variant ?? (turnsOf(group.rollouts[0])[0]?.written ? 32 : 128));
  const [cell, setCell] = useState<Cell>();
  const cells = credit.flatMap((turns, rollout) => turns.map((_, turn) => ({ rollout, turn })));
  let counted = 0;
  const truths = exact ?? credit.map((turns) => turns.map(() => jobs.results[counted++]));
  const truthAt = ({ rollout, turn }: Cell): TrueCredit | undefined => truths[rollout][turn];
  const estimateAt = ({ rollout, turn }: Cell): number => credit[rollout][turn].advantage;
  const signAt = (at: Cell): number => (truthAt(at) ? clearSign(truthAt(at)!) : 0);
  const measured = truths.map((turns) =>
    turns.map((truth) => ({ advantage: truth?.credit ?? 0, terms: {} })),
  );

  const wrongWay = (at: Cell): Annotation =>
    signAt(at) * signOf(estimateAt(at)) < 0 ? { marked: true, text: 'wrong sign' } : {};
  const annotateTruth = (at: Cell): Annotation => {
    const truth = truthAt(at);
    if (!truth) return { blank: true, text: 'not measured' };
    return {
      unsure: signAt(at) === 0 && truth.error > 0,
      text: exact ? 'exact' : `standard error ${fixed(truth.error, 3)}`,
    };
  };
  const clear = cells.filter((at) => signAt(at) !== 0);
  const count = (product: number): number =>
    clear.filter((at) => signAt(at) * signOf(estimateAt(at)) === product).length;
  const start = (): void => {
    onStart?.();
    jobs.start(subject, { count: cells.length, variant: forks }, (worker, index) =>
      worker.measure(cells[index].rollout, cells[index].turn, forks),
    );
  };
  const rollout = cell && group.rollouts[cell.rollout];
  const { decisions, written } = (rollout && turnsOf(rollout)[cell.turn]) ?? {};
  const shared = { group, selected: cell, onSelect: setCell };

  return (
    <Stack gap="xs">
      {exact ? (
        children && <Row gap="xs">{children}</Row>
      ) : (
        <JobBar job={jobs} action="Measure true credit" unit="turns" onStart={start}>
          {children}
          <Select
            label="Forks per turn"
            options={FORKS}
            value={forks}
            disabled={jobs.running}
            onChange={setForks}
          />
        </JobBar>
      )}
      <div className={classes.sides}>
        <div>
          <h3 className="card-title">{title}</h3>
          <CreditMap
            {...shared}
            label="Estimated credit"
            credit={credit}
            annotate={wrongWay}
            marks={count(-1) > 0 ? ['◥ wrong sign'] : []}
          />
        </div>
        <div>
          <h3 className="card-title">True credit</h3>
          <CreditMap
            {...shared}
            label="True credit"
            quantity="true credit"
            credit={measured}
            annotate={annotateTruth}
            marks={exact ? [] : ['Hatched: sign not known']}
          />
        </div>
      </div>
      <Text size="sm" role="status" aria-label="Agreement" className="numeric" fw={500}>
        {(exact || (jobs.done > 0 && !jobs.running)) &&
          `Of ${plural(exact ? cells.length : jobs.done, 'turn')}, ${clear.length} have a clear true sign. The estimate gets ${count(1)} of those right and ${count(-1)} wrong` +
            `${count(0) > 0 ? `, and gives ${count(0)} no credit` : ''}. Choose a turn for its numbers.`}
      </Text>
      {rollout && (
        <div className="chart-grid">
          <Stack gap="xs">
            <Working truth={truthAt(cell)} estimate={estimateAt(cell)} />
            {decisions && <Probabilities decisions={decisions} />}
          </Stack>
          {written ? (
            <TokenTruth
              key={`${cell.rollout} ${cell.turn}`}
              subject={subject}
              rollout={rollout}
              cell={cell}
              forks={forks}
              onStart={onStart}
            />
          ) : (
            <Transcript key={cell.rollout} rollout={rollout} turn={cell.turn} />
          )}
        </div>
      )}
    </Stack>
  );
}
