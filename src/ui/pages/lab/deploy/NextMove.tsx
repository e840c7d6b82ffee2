import { Code, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { episodeOutcome, type Episode } from '../../../../core/rollout';
import { END } from '../../../../policies/language/tokenizer';
import { Card, Hint } from '../../../components/blocks';
import { likeliest, Probabilities } from '../../../components/credit/Probabilities';
import { fixed, percent } from '../../../components/format';
import { alternativesOf } from '../../../components/tokens/context';
import classes from '../../../components/credit/TurnDetail.module.css';

const MOST_SHOWN = 8;

/** What the policy makes of the board on show: its odds for the next turn, or how the task ended. */
export function NextMove({ episode, turn }: { episode: Episode; turn: number }): ReactNode {
  const { decisions, written, observation } = episode.turns[turn + 1] ?? {};
  if (written) {
    const tokens = written.filter(({ text }) => text !== END);
    return (
      <Card title={`Turn ${turn + 2}: its reply`} label="Its next move">
        <Hint>
          It reads <Code>{observation}</Code>
        </Hint>
        <Probabilities
          decisions={tokens.map((token, index) => alternativesOf(token, `Token ${index + 1}`))}
        />
      </Card>
    );
  }
  if (!decisions?.[0])
    return (
      <Card title="The task is over" label="Its next move">
        <Text size="sm">
          {episode.closing} Reward {fixed(episodeOutcome(episode))}.
        </Text>
      </Card>
    );
  const [{ question, labels, probabilities, choice }] = decisions;
  const shown = likeliest(decisions[0], MOST_SHOWN);
  return (
    <Card title={`Turn ${turn + 2}: ${question}`} label="Its next move">
      <ul className={`numeric ${classes.decisions}`}>
        {shown.map((at) => (
          <li
            key={at}
            className={classes.candidate}
            style={{ backgroundSize: `${100 * probabilities[at]}% 100%` }}
          >
            <span>{at === choice ? <b>{labels[at]} (chosen)</b> : labels[at]}</span>{' '}
            {percent(probabilities[at])}
          </li>
        ))}
      </ul>
      {labels.length > shown.length && (
        <Hint>And {labels.length - shown.length} more, none of them likelier.</Hint>
      )}
    </Card>
  );
}
