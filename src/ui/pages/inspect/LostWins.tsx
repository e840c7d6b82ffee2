import { Group, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { rolloutName, turnsOf } from '../../../core/rollout';
import type { WeighedRule } from '../../../logs/cuts/weigh';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import { Callout } from '../../components/blocks';
import { whole } from '../../components/format';
import { GroupReader } from '../../components/logs/GroupReader';
import { useAnswer } from '../../components/useAnswer';
import { SmallButton } from '../../components/controls/buttons';
import type { Asked } from './useInspection';

interface Props {
  asked: Asked;
  rule: WeighedRule;
  name: string;
  /** The groups' keys, by their index. */
  keys: Record<number, string>;
}

/** The wins that a rule would have cut, one at a time, each opened at the turn on which it fires. */
export function LostWins({ asked: { session, question }, rule, name, keys }: Props): ReactNode {
  const [steps, setSteps] = useState(0);
  const { lost, winsLost } = rule;
  const { value, error } = useAnswer(async () => {
    const at = steps % lost.length;
    const { side } = question;
    const uncut = side === 'logged' ? side : { ...side, truncation: DEFAULT_SCORING.truncation };
    const scored = await session.worker.api.score(question, keys[lost[at].group], [uncut]);
    return scored && { at, win: lost[at], scored: scored[0] };
  }, [session, question, keys, lost, steps]);
  if (error) return <Callout>{error}</Callout>;
  if (!value) return null;
  const { at, win, scored } = value;
  const rollout = scored.group.rollouts[win.rollout];
  return (
    <GroupReader
      key={`${win.group} ${win.rollout} ${win.turn}`}
      title={`Lost win ${at + 1} of ${whole(winsLost)}, in group ${scored.group.id}`}
      scored={scored}
      rollout={win.rollout}
      turn={win.turn}
      isScrolledTo
    >
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1}>
          {name}, cuts {rolloutName(rollout, win.rollout)} after turn {win.turn + 1} of{' '}
          {turnsOf(rollout).length}. It went on to win.
        </Text>
        {lost.length > 1 && (
          <SmallButton flex="none" data-repeats autoFocus={steps > 0} onClick={() => setSteps(steps + 1)}>
            {at + 1 < lost.length ? 'Next' : 'Back to the first'}
          </SmallButton>
        )}
      </Group>
    </GroupReader>
  );
}
