import type { ReactNode } from 'react';
import type { IslandBoard } from '../../../../envs/island/game';
import type { BoardProps } from '../board';
import { foundIn } from './AnswerSet';
import { boardsOf, SearchFrame } from './SearchView';
import classes from './SearchView.module.css';

/** One search: the links on offer with the one that it took, and what that page named. */
function Search({ boards, turn }: { boards: IslandBoard[]; turn: number }): ReactNode {
  const board = boards[turn];
  if (board.kind !== 'search') return null;
  const known = foundIn(boards.slice(0, turn));
  const worth = ([answer]: number[]): string =>
    answer === undefined ? 'wrong' : known.has(answer) ? 'again' : 'new';
  return (
    <li>
      <b className="numeric">{turn}</b>
      <span>
        {board.offered.map(({ tag, place }) =>
          tag === board.taken ? (
            <mark key={tag}>{`${tag} ${place}`}</mark>
          ) : (
            <span key={tag}>{`${tag} ${place}`}</span>
          ),
        )}
      </span>
      <span data-worth={board.taken ? worth(board.results[0].answers) : 'again'}>
        {board.taken
          ? `${board.results.map(({ title }) => title).join(', ')} (${worth(board.results[0].answers)})`
          : `no link to “${board.queries[0]}”`}
      </span>
    </li>
  );
}

export default function IslandView(props: BoardProps<IslandBoard>): ReactNode {
  const boards = boardsOf(props);
  return (
    <SearchFrame {...props}>
      {/* The latest comes first, since the box may not hold them all. */}
      <ul className={classes.trail} aria-label="Searches, the latest first">
        {[...boards.keys()].reverse().map((index) => (
          <Search key={index} boards={boards} turn={index} />
        ))}
      </ul>
    </SearchFrame>
  );
}
