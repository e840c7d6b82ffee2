import { Group, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { turnReward, type Rollout } from '../../../core/rollout';
import { toNumber } from '../../../logs/read/values';
import { lastKept, locate, type Cell } from '../../components/credit/cell';
import { SmallButton } from '../../components/controls/buttons';
import { editRollout } from './store';

interface Props {
  group: string;
  rollout: Rollout;
  cell: Cell;
}

/** What-if changes to the chosen turn. Give it a key per turn, as it holds the text being typed. */
export function TurnEditor({ group, rollout, cell }: Props): ReactNode {
  const { episode, index } = locate(rollout, cell.turn);
  const [text, setText] = useState<string>();
  const type = (typed: string): void => {
    setText(typed);
    const reward = toNumber(typed);
    if (reward !== undefined) editRollout(group, cell.rollout, { rewards: { [cell.turn]: reward } });
  };
  const last = episode.turns.length - 1;
  const cutsHere = lastKept(episode) === index && index < last;
  const cuts = { [rollout.episodes.indexOf(episode)]: cutsHere ? last : index };
  const current =
    rollout.unscored === undefined ? `${Number(turnReward(episode.turns[index]).toPrecision(6))}` : '';
  return (
    <Group gap={6} align="flex-start" wrap="nowrap">
      <TextInput
        w="10rem"
        label="What if its reward were"
        value={text ?? current}
        error={text && !/^[-+.]*$/.test(text) && toNumber(text) === undefined && 'It must be a number.'}
        onChange={(event) => type(event.currentTarget.value)}
        onBlur={() => setText(undefined)}
      />
      {index < last && (
        <SmallButton mt="1.55rem" onClick={() => editRollout(group, cell.rollout, { cuts })}>
          {cutsHere ? 'Remove the cut' : 'Cut after this turn'}
        </SmallButton>
      )}
    </Group>
  );
}
