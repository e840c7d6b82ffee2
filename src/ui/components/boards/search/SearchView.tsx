import { Box, Flex, Group, Stack } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { turnReward, type Turn } from '../../../../core/rollout';
import type { SearchBoard } from '../../../../envs/search/game';
import { fixed, signed } from '../../format';
import type { BoardProps } from '../board';
import { AnswerSet, foundIn } from './AnswerSet';
import { REWARD_PARTS } from './rewardParts';
import classes from './SearchView.module.css';

type Picture<Kind> = Extract<SearchBoard, { kind: Kind }>;

const HINTS: Partial<Record<SearchBoard['kind'], string>> = {
  question: 'The agent cannot see these answers. The head is easy to retrieve, and the tail is not.',
  'bad-search': 'The search could not be read.',
  'bad-answer': 'No well-formed answer came.',
};

function Earnings({ turn }: { turn: Turn }): ReactNode {
  const parts = REWARD_PARTS.filter((part) => part.of(turn.reward) !== 0);
  return (
    <Group
      component="p"
      className="numeric"
      gap="2px 8px"
      pt={8}
      style={{ borderTop: '1px solid var(--line)' }}
    >
      <b>Reward {signed(turnReward(turn), 3)}</b>
      {parts.map(({ name, colour, of }) => (
        <span key={name} style={{ borderBottom: `3px solid ${colour}` }}>
          {name} {signed(of(turn.reward), 3)}
        </span>
      ))}
    </Group>
  );
}

function Results({ board, known }: { board: Picture<'search'>; known: Set<number> }): ReactNode {
  const worth = (answers: number[]): 'fresh' | 'found' | 'none' =>
    answers.some((answer) => !known.has(answer)) ? 'fresh' : answers.length > 0 ? 'found' : 'none';
  // The box shows only the first few, so those that earned something lead.
  const results = board.results.toSorted(
    (a, b) => Number(worth(b.answers) === 'fresh') - Number(worth(a.answers) === 'fresh'),
  );
  return (
    <>
      <Stack component="ul" gap={2} aria-label="Queries">
        {board.queries.map((query, index) => (
          <Flex key={index} component="li" gap={6} align="center" px={6} py={2} bdrs="sm" bg="var(--inset)">
            <IconSearch size={12} style={{ flex: 'none' }} aria-hidden /> {query.trim() || '(empty)'}
          </Flex>
        ))}
      </Stack>
      {results.length === 0 && <p className="muted">No passage matched.</p>}
      <Stack component="ul" className={classes.passages} gap={4} aria-label="Passages">
        {results.map(({ title, text, answers }, index) => (
          <li key={index} data-worth={worth(answers)}>
            {worth(answers) === 'fresh' && <mark>new</mark>} <b>{title}</b> {text}
          </li>
        ))}
      </Stack>
    </>
  );
}

function Verdict({ precision, recall, f1, named, wrong }: Picture<'answer'>): ReactNode {
  return (
    <>
      <p className="numeric">
        Named {named.length} right and {wrong.length} wrong: precision <b>{fixed(precision)}</b>, recall{' '}
        <b>{fixed(recall)}</b>, F1 <b>{fixed(f1)}</b>.
      </p>
      <ul className={classes.chips} aria-label="Wrong answers">
        {wrong.map((name) => (
          <li key={name} className="clipped" data-state="wrong">
            {name}
          </li>
        ))}
      </ul>
    </>
  );
}

/** The question's picture, then that of each turn up to this one. */
export function boardsOf<Board>({ episode, turn }: BoardProps<Board>): Board[] {
  return [episode, ...episode.turns.slice(0, turn + 1)].map(({ board }) => board as Board);
}

/** The board of the island too, which shows its searches in its own way. */
export function SearchFrame({
  children,
  ...props
}: BoardProps<SearchBoard> & { children: ReactNode }): ReactNode {
  const { episode, turn, board } = props;
  const question = episode.board as Picture<'question'>;
  return (
    <Stack className={classes.search} gap={8} fz="xs" lh={1.35}>
      <Box component="p" fz="sm" fw={600}>
        {question.text}
      </Box>
      <AnswerSet answers={question.answers} headCount={question.headCount} boards={boardsOf(props)} />
      {turn >= 0 && <Earnings turn={episode.turns[turn]} />}
      {board.kind === 'answer' && <Verdict {...board} />}
      {board.kind in HINTS && <p className="muted">{HINTS[board.kind]}</p>}
      {children}
    </Stack>
  );
}

export default function SearchView(props: BoardProps<SearchBoard>): ReactNode {
  const [{ board }, known] = [props, foundIn(boardsOf(props).slice(0, -1))];
  return (
    <SearchFrame {...props}>{board.kind === 'search' && <Results board={board} known={known} />}</SearchFrame>
  );
}
