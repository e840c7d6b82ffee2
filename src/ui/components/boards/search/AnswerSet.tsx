import { Box, Stack, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SearchBoard } from '../../../../envs/search/game';
import classes from './SearchView.module.css';

const STATES = {
  hidden: 'not found',
  found: 'found',
  fresh: 'just found',
  named: 'in the answer',
  dropped: 'found, but left out',
};
type State = keyof typeof STATES;

/** The gold answers that these pictures' searches retrieved. */
export function foundIn(boards: SearchBoard[]): Set<number> {
  return new Set(
    boards.flatMap((board) => (board.kind === 'search' ? board.results.flatMap((hit) => hit.answers) : [])),
  );
}

interface Props {
  answers: string[];
  headCount: number;
  /** The episode's pictures up to now. */
  boards: SearchBoard[];
}

/** The gold set from the easiest to find to the hardest, each marked with the search that found it. */
export function AnswerSet({ answers, headCount, boards }: Props): ReactNode {
  const now = boards[boards.length - 1];
  const [found, earlier] = [foundIn(boards), foundIn(boards.slice(0, -1))];
  const stateOf = (answer: number): State => {
    if (now.kind === 'answer' && now.named.includes(answer)) return 'named';
    if (!found.has(answer)) return 'hidden';
    if (now.kind === 'answer') return 'dropped';
    return earlier.has(answer) ? 'found' : 'fresh';
  };
  /** The question's own picture comes first, so an index is a turn counted from 1. */
  const finderOf = (answer: number): number => boards.findIndex((board) => foundIn([board]).has(answer));
  const describe = (answer: number): string =>
    STATES[stateOf(answer)] + (found.has(answer) ? `, from search ${finderOf(answer)}` : '');
  const all = [...answers.keys()];
  const parts = Object.entries({ Head: all.slice(0, headCount), Tail: all.slice(headCount) });
  return (
    <Stack gap={6}>
      {parts.map(
        ([part, own]) =>
          own.length > 0 && (
            <ul key={part} className={classes.chips} aria-label={`${part} answers`}>
              <Box component="li" className="numeric" mr={4} fw={600}>
                {part} {own.filter((answer) => found.has(answer)).length}/{own.length} found
              </Box>
              {own.map((answer) => (
                <li
                  key={answer}
                  className="clipped"
                  data-state={stateOf(answer)}
                  title={`${answers[answer]}: ${describe(answer)}`}
                >
                  {found.has(answer) && <b aria-hidden>{finderOf(answer)} </b>}
                  {answers[answer]}
                  <VisuallyHidden>: {describe(answer)}</VisuallyHidden>
                </li>
              ))}
            </ul>
          ),
      )}
    </Stack>
  );
}
