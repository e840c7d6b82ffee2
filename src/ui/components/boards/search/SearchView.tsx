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

export const HINTS: Partial<Record<SearchBoard['kind'], string>> = {
  question: 'The agent cannot see these answers. The head is easy to retrieve, and the tail is not.',
  'bad-search': 'The search could not be read.',
  'bad-answer': 'No well-formed answer came.',
};

export function Earnings({ turn }: { turn: Turn }): ReactNode {
  const parts = REWARD_PARTS.filter((part) => part.of(turn.reward) !== 0);
  return (
    <p className={`numeric ${classes.earnings}`}>
      <b>Reward {signed(turnReward(turn), 3)}</b>
      {parts.map(({ name, colour, of }) => (
        <span key={name} style={{ borderColor: colour }}>
          {name} {signed(of(turn.reward), 3)}
        </span>
      ))}
    </p>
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
      <ul className={classes.queries} aria-label="Queries">
        {board.queries.map((query, index) => (
          <li key={index}>
            <IconSearch size={12} aria-hidden /> {query.trim() || '(empty)'}
          </li>
        ))}
      </ul>
      {results.length === 0 && <p className={classes.hint}>No passage matched.</p>}
      <ul className={classes.passages} aria-label="Passages">
        {results.map(({ title, text, answers }, index) => (
          <li key={index} data-worth={worth(answers)}>
            {worth(answers) === 'fresh' && <mark>new</mark>} <b>{title}</b> {text}
          </li>
        ))}
      </ul>
    </>
  );
}

export function Verdict({
  board: { precision, recall, f1, named, wrong },
}: {
  board: Picture<'answer'>;
}): ReactNode {
  return (
    <>
      <p className="numeric">
        Named {named.length} right and {wrong.length} wrong: precision <b>{fixed(precision)}</b>, recall{' '}
        <b>{fixed(recall)}</b>, F1 <b>{fixed(f1)}</b>.
      </p>
      <ul className={classes.chips} aria-label="Wrong answers">
        {wrong.map((name) => (
          <li key={name} data-state="wrong">
            {name}
          </li>
        ))}
      </ul>
    </>
  );
}

export default function SearchView({ episode, turn, board }: BoardProps<SearchBoard>): ReactNode {
  const question = episode.board as Picture<'question'>;
  const boards = [question, ...episode.turns.slice(0, turn + 1).map((one) => one.board as SearchBoard)];
  return (
    <div className={classes.search}>
      <p className={classes.question}>{question.text}</p>
      <AnswerSet answers={question.answers} headCount={question.headCount} boards={boards} />
      {turn >= 0 && <Earnings turn={episode.turns[turn]} />}
      {board.kind === 'search' && <Results board={board} known={foundIn(boards.slice(0, -1))} />}
      {board.kind === 'answer' && <Verdict board={board} />}
      {board.kind in HINTS && <p className={classes.hint}>{HINTS[board.kind]}</p>}
    </div>
  );
}
