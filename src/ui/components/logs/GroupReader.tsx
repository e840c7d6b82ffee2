import { Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Scored } from '../../../workers/roles/inspect';
import { Card } from '../blocks';
import { CreditMap } from '../credit/CreditMap';
import { Marks } from '../credit/Marked';
import { Transcript } from '../credit/Transcript';

interface Props {
  title: string;
  scored: Scored;
  /** The rollout and turn to show first, and the words to mark. */
  rollout?: number;
  turn?: number;
  words?: string[];
  isScrolledTo?: boolean;
  /** Goes under the title. */
  children?: ReactNode;
}

/** A group's map and a transcript, to read and not to edit. Give it a key per group. */
export function GroupReader(props: Props): ReactNode {
  const { title, scored, rollout = 0, turn = 0, words, isScrolledTo, children } = props;
  const { group, credit } = scored;
  const [cell, setCell] = useState({ rollout, turn });
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isScrolledTo) card.current!.scrollIntoView({ block: 'nearest' });
  }, [isScrolledTo]);

  return (
    <Card ref={card} label={title}>
      <Marks value={words}>
        <Text component="h3" size="sm" fw={600} truncate>
          {title}
          {group.step !== undefined && `, step ${group.step}`}
        </Text>
        {children}
        <CreditMap
          label={`Credit map of ${title}`}
          group={group}
          credit={credit}
          selected={cell}
          onSelect={setCell}
          hasPreviews
        />
        <Transcript
          key={cell.rollout}
          label={`Transcript of ${title}`}
          rollout={group.rollouts[cell.rollout]}
          turn={cell.turn}
        />
      </Marks>
    </Card>
  );
}
