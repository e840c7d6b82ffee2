import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { largestSize } from '../../../core/math';
import { clearSign, type TrueCredit } from '../../../experiments/truth/measures';
import type { Cell, Rollout } from '../../../core/rollout';
import type { Subject } from '../../../workers/roles/truth';
import { Hint } from '../blocks';
import { fixed, signed } from '../format';
import { COLOURINGS, shade } from '../tokens/colourings';
import { contextsOf } from '../tokens/context';
import { Lines } from '../tokens/Lines';
import classes from '../tokens/Tokens.module.css';
import { JobBar } from '../jobs/JobBar';
import { keyOf, useJobs } from './useJobs';

interface Props {
  subject: Subject;
  rollout: Rollout;
  cell: Cell;
  forks: number;
  onStart?(): void;
}

/** The true credit of each token of one turn. Give it a key per turn. */
export function TokenTruth({ subject, rollout, cell, forks, onStart }: Props): ReactNode {
  const jobs = useJobs<TrueCredit>('tokens', keyOf(subject), cell.rollout, cell.turn);
  const lines = contextsOf(rollout).find((context) => context.some(({ turn }) => turn === cell.turn))!;
  const { written } = lines.find(({ turn }) => turn === cell.turn)!;
  const reach = largestSize([0.1, ...jobs.results.map((truth) => truth?.credit ?? 0)]);
  const start = (): void => {
    onStart?.();
    jobs.start(subject, { count: written.length, variant: forks }, (worker, token) =>
      worker.measureToken(cell.rollout, cell.turn, token, forks),
    );
  };
  return (
    <Stack gap="xs">
      <JobBar job={jobs} action="Measure each token" unit="tokens" onStart={start} />
      <Lines
        label="True credit by token"
        lines={lines}
        current={cell.turn}
        draw={({ text }, turn, index) => {
          const truth = turn === cell.turn ? jobs.results[index] : undefined;
          const clear = truth && clearSign(truth) !== 0 ? truth.credit : 0;
          const background = shade(COLOURINGS.advantage, clear, reach);
          return (
            <span key={index} className={classes.written} style={{ background }}>
              {text}
              {truth && (
                <small className="numeric">
                  {signed(truth.credit)} ± {fixed(truth.error)}
                </small>
              )}
            </span>
          );
        }}
      />
      <Hint>
        A token's true credit is (1 − p) × (the mean return of forks that keep it − that of forks that draw
        another), where p is its probability. So a sure token has none. A turn's tokens add up to the turn's
        own, within their errors. ± is one standard error, and a token is coloured only if its sign is clear.
      </Hint>
    </Stack>
  );
}
