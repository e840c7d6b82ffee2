import { Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { episodeOutcome, type Episode, type WrittenToken } from '../../../../core/rollout';
import { END } from '../../../../policies/language/tokenizer';
import { Probabilities } from '../../../components/credit/Probabilities';
import { fixed, percent } from '../../../components/format';
import { alternativesOf } from '../../../components/tokens/context';
import classes from './Deploy.module.css';

const MOST_SHOWN = 8;

function NextReply({
  title,
  observation,
  written,
}: {
  title: string;
  observation: string;
  written: WrittenToken[];
}): ReactNode {
  return (
    <Stack component="section" gap="xs" className="card" aria-label="Its next move">
      <h2 className="card-title">{title}</h2>
      <Text size="xs" c="dimmed">
        It reads <Code>{observation}</Code>
      </Text>
      <Probabilities
        decisions={written
          .filter(({ text }) => text !== END)
          .map((token, index) => alternativesOf(token, `Token ${index + 1}`))}
      />
    </Stack>
  );
}

/** What the policy makes of the board on show: its odds for the next turn, or how the task ended. */
export function NextMove({ episode, turn }: { episode: Episode; turn: number }): ReactNode {
  const { decisions, written, observation } = episode.turns[turn + 1] ?? {};
  if (written)
    return <NextReply title={`Turn ${turn + 2}: its reply`} observation={observation} written={written} />;
  const decision = decisions?.[0];
  const options = (decision?.labels ?? [])
    .map((label, index) => ({
      label,
      probability: decision!.probabilities[index],
      chosen: index === decision!.choice,
    }))
    .sort((a, b) => b.probability - a.probability);
  const shown = options.filter(({ chosen }, rank) => chosen || rank < MOST_SHOWN);
  return (
    <Stack component="section" gap="xs" className="card" aria-label="Its next move">
      <h2 className="card-title">
        {decision ? `Turn ${turn + 2}: ${decision.question}` : 'The task is over'}
      </h2>
      {decision ? (
        <ul className={`numeric ${classes.odds}`}>
          {shown.map(({ label, probability, chosen }) => (
            <li key={label} style={{ backgroundSize: `${100 * probability}% 100%` }}>
              <span>{chosen ? <b>{label} (chosen)</b> : label}</span> {percent(probability)}
            </li>
          ))}
        </ul>
      ) : (
        <Text size="sm">
          {episode.closing} Reward {fixed(episodeOutcome(episode))}.
        </Text>
      )}
      {options.length > shown.length && (
        <Text size="xs" c="dimmed">
          And {options.length - shown.length} more, none of them likelier.
        </Text>
      )}
    </Stack>
  );
}
