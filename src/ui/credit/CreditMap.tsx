import { Group as Row, Text } from '@mantine/core';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import { clamp, maximum } from '../../core/math';
import { rolloutReward, turnReward, type Episode, type Group, type GroupCredit } from '../../core/rollout';
import { advantageColour, NEGATIVE, POSITIVE } from '../shared/colours';
import { fixed, signed } from '../shared/format';
import { episodeStarts, type Cell } from './cell';
import classes from './CreditMap.module.css';

export interface CreditMapProps {
  group: Group;
  credit: GroupCredit;
  selected?: Cell;
  onSelect(cell: Cell): void;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function glyph(episode: Episode, index: number): string {
  if (episode.kind === 'update') return '✎';
  if (episode.cut?.turn === index) return '✂';
  return turnReward(episode.turns[index]) > 0 ? '●' : '';
}

/** A group's rollouts as rows, and their turns as cells coloured by advantage. */
export function CreditMap({ group, credit, selected, onSelect }: CreditMapProps): ReactNode {
  const reach = maximum(
    credit.flat().map(({ advantage }) => Math.abs(advantage)),
    0,
  );
  const columns = group.rollouts.reduce<Episode[]>(
    (most, { episodes }) => (episodes.length > most.length ? episodes : most),
    [],
  );
  const focus = selected ?? { rollout: 0, turn: 0 };

  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const [down, right] = ARROWS[event.key] ?? [];
    if (down === undefined) return;
    event.preventDefault();
    const rollout = clamp(focus.rollout + down, 0, credit.length - 1);
    const turn = clamp(focus.turn + right, 0, credit[rollout].length - 1);
    if (turn < 0) return;
    onSelect({ rollout, turn });
    event.currentTarget.querySelector<HTMLElement>(`[data-cell="${rollout} ${turn}"]`)?.focus();
  };

  return (
    <div>
      <div className={classes.scroller}>
        <table
          className={`numeric ${classes.map}`}
          aria-label="Credit map"
          onKeyDown={move}
          style={{ '--cell': columns.length > 1 ? '1.25rem' : '2rem' } as CSSProperties}
        >
          <thead>
            <tr>
              <th>Rollout</th>
              {columns.map(({ kind, position }, at) => (
                <th key={at}>
                  {kind === 'update' ? 'Note' : columns.length > 1 ? `Position ${position}` : 'Turns'}
                </th>
              ))}
              <th>Reward</th>
            </tr>
          </thead>
          <tbody>
            {group.rollouts.map((played, rollout) => {
              const starts = episodeStarts(played);
              const reward = rolloutReward(played);
              return (
                <tr key={rollout}>
                  <th scope="row">{played.label ?? rollout + 1}</th>
                  {columns.map((_, at) => (
                    <td key={at}>
                      <div className={classes.turns}>
                        {played.episodes[at]?.turns.map(({ masked }, index) => {
                          const turn = starts[at] + index;
                          const { advantage } = credit[rollout][turn];
                          const label = `Rollout ${rollout + 1}, turn ${turn + 1}: advantage ${signed(advantage, 3)}`;
                          const isFocus = focus.rollout === rollout && focus.turn === turn;
                          return (
                            <button
                              key={index}
                              className={classes.cell}
                              style={{ background: advantageColour(advantage, reach) }}
                              title={label}
                              aria-label={label}
                              aria-pressed={isFocus && selected !== undefined}
                              tabIndex={isFocus ? 0 : -1}
                              data-cell={`${rollout} ${turn}`}
                              data-masked={masked || undefined}
                              onClick={() => onSelect({ rollout, turn })}
                            >
                              {glyph(played.episodes[at], index)}
                            </button>
                          );
                        })}
                      </div>
                    </td>
                  ))}
                  <td>{reward === null ? 'unscored' : fixed(reward)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <Row gap="xs" mt="xs" fz="xs" c="dimmed" className="numeric">
        Advantage {signed(-reach)}
        <span
          className={classes.scale}
          style={{ background: `linear-gradient(to right in oklab, ${NEGATIVE}, var(--inset), ${POSITIVE})` }}
        />
        {signed(reach)}
        <Text span inherit ml="sm">
          ● reward · ✎ note · ✂ cut
        </Text>
      </Row>
    </div>
  );
}
