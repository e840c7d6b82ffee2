import type { ReactNode } from 'react';
import type { TerminalBoard } from '../../../../envs/terminal/game';
import { isWindows, join, parentOf, showPath, type Side } from '../../../../envs/terminal/paths';
import { describeTask } from '../../../../envs/terminal/text';
import type { BoardProps } from '../board';
import classes from './TerminalView.module.css';

/** What a folder holds. A run of folders with nothing else in them shares one line. */
function Folder({ board, side, folder }: { board: TerminalBoard; side: Side; folder: string }): ReactNode {
  const childrenOf = (parent: string): TerminalBoard['trees'][Side] =>
    board.trees[side].filter(({ path }) => path !== '/' && parentOf(path) === parent);
  const items = childrenOf(folder).map((child) => {
    let entry = child;
    for (let inner; (inner = childrenOf(entry.path)).length === 1 && inner[0].folder;) entry = inner[0];
    const goals = board.goals.filter((goal) => goal.side === side && goal.path === entry.path);
    const path = entry.folder ? join(entry.path, '') : entry.path;
    const name = folder === '/' ? showPath(board.site, side, path) : path.slice(folder.length + 1);
    return (
      <li key={child.path}>
        <span className={entry.folder ? 'muted' : undefined}>
          {isWindows(board.site, side) ? name.replaceAll('/', '\\') : name}
        </span>
        {goals.some(({ is }) => is === 'mode') && ` ${entry.mode}`}
        {goals.length > 0 && goals.every(({ met }) => met) && <b style={{ color: 'var(--good)' }}> ✓</b>}
        {entry.folder && <Folder board={board} side={side} folder={entry.path} />}
      </li>
    );
  });
  return items.length > 0 && <ul>{items}</ul>;
}

export default function TerminalView({ board }: BoardProps<TerminalBoard>): ReactNode {
  const { site, history, prompt, goals } = board;
  const titles = { local: `Local, ${site.system}`, remote: 'Server, Linux' };
  return (
    <div className={classes.terminal}>
      <p style={{ gridColumn: 'span 2' }}>
        {describeTask(board)}{' '}
        <span className="muted">
          {' '}
          ({goals.filter(({ met }) => met).length} of {goals.length} checks met)
        </span>
      </p>
      <div className={classes.screen} role="group" aria-label="Terminal" tabIndex={0}>
        <div>
          {history.map((step, index) => (
            <div key={index}>
              <span>{step.prompt}</span> {step.line}
              <samp data-failed={step.failed}>{step.output}</samp>
            </div>
          ))}
          <span>{prompt}</span> ▍
        </div>
      </div>
      <div className={`scrolls ${classes.trees}`} role="group" aria-label="Files" tabIndex={0}>
        {(['local', 'remote'] as const).map((side) => (
          <div key={side} data-current={side === board.side}>
            <b>{titles[side]}</b>
            <Folder board={board} side={side} folder="/" />
          </div>
        ))}
      </div>
    </div>
  );
}
