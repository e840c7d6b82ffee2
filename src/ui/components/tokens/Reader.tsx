import { Group } from '@mantine/core';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { maximum, range, sum } from '../../../core/math';
import { episodeOutcome, tokenAdvantage, type Rollout } from '../../../core/rollout';
import type { Sample } from '../../../training/run';
import { Card, Hint } from '../blocks';
import { BoardView } from '../boards/BoardView';
import { Select } from '../controls/Select';
import { locate } from '../credit/cell';
import { fixed } from '../format';
import { COLOURINGS, shade } from './colourings';
import { contextsOf } from './context';
import { Lines } from './Lines';
import classes from './Reader.module.css';
import tokens from './Tokens.module.css';

const scoreOf = ({ episodes }: Rollout): number => sum(episodes.map(episodeOutcome));

/** The one with the median score, so that neither the best nor the worst stands for the group. */
function typical(rollouts: Rollout[]): number {
  const byScore = range(rollouts.length).sort((a, b) => scoreOf(rollouts[a]) - scoreOf(rollouts[b]));
  return byScore[(rollouts.length - 1) >> 1];
}

function Panes({ sample: { group, credit }, row }: { sample: Sample; row: number }): ReactNode {
  const rollout = group.rollouts[row];
  const [turn, setTurn] = useState(rollout.episodes[0].turns.length - 1);
  const { episode, index } = locate(rollout, turn);
  // A note has no board, so it stands beside the end of the task that it follows.
  const task = rollout.episodes.find(({ position }) => position === episode.position)!;
  const reach = maximum(credit.flat().map(({ advantage }) => Math.abs(advantage)));
  // It opens just above the first turn that made no progress, which may be far down.
  const transcript = useRef<HTMLDivElement>(null);
  const stall = rollout.episodes[0].turns.findIndex(({ signals }) => signals?.stalled);
  useLayoutEffect(() => {
    const lines = transcript.current!.querySelectorAll<HTMLElement>(`.${tokens.line}`);
    if (stall > 1) transcript.current!.scrollTop = lines[stall].offsetTop - lines[0].offsetTop;
  }, [stall]);
  return (
    <div className={classes.panes}>
      <div ref={transcript} className={`inset ${classes.transcript}`}>
        <Lines
          label="Transcript"
          lines={contextsOf(rollout).flat()}
          current={turn}
          draw={({ text }, at, place) => (
            <button
              key={place}
              className={tokens.written}
              style={{
                background: shade(COLOURINGS.advantage, tokenAdvantage(credit[row][at], place), reach),
              }}
              tabIndex={place === 0 ? 0 : -1}
              onClick={() => setTurn(at)}
              onFocus={() => setTurn(at)}
            >
              {text}
            </button>
          )}
        />
      </div>
      <div tabIndex={0} role="group" aria-label="Board">
        <BoardView
          environment={group.environment}
          episode={task}
          turn={task === episode ? index : task.turns.length - 1}
        />
      </div>
    </div>
  );
}

interface Props {
  title: string;
  samples: Sample[];
  /** Until the reader picks one, it shows the newest sample and not the first. */
  follows?: boolean;
}

/** A language model's whole rollout as it read and wrote it, beside the board of the chosen turn. */
export default function Reader({ title, samples, follows }: Props): ReactNode {
  const [chosen, choose] = useState<{ update: number; row?: number }>();
  const sample = samples.find(({ update }) => update === chosen?.update) ?? samples.at(follows ? -1 : 0)!;
  const { update, group } = sample;
  const row = (chosen?.update === update ? chosen.row : undefined) ?? typical(group.rollouts);
  return (
    <Card label="What the model read and wrote" gap={8} style={{ containerType: 'inline-size' }}>
      <Group gap="xs">
        <h2 className="card-title" style={{ marginRight: 'auto' }}>
          {title}
        </h2>
        <Select
          aria-label="When"
          options={samples.map(({ update: at }): [number, string] => [
            at,
            at > 1 ? `At update ${at}` : 'Before training',
          ])}
          value={update}
          onChange={(at) => choose({ update: at })}
        />
        <Select
          aria-label="Rollout"
          options={group.rollouts.map((one, index): [number, string] => [
            index,
            `Rollout ${index + 1}: score ${fixed(scoreOf(one))}`,
          ])}
          value={row}
          onChange={(index) => choose({ update, row: index })}
        />
      </Group>
      <Panes key={`${update} ${row}`} sample={sample} row={row} />
      <Hint>
        The model read the grey words and wrote the boxed ones. Training makes blue ones likelier, and orange
        ones less likely. Choose one to see that turn's board.
      </Hint>
    </Card>
  );
}
