import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Claim, Episode } from '../../../../core/rollout';
import { LAKE_CLAIMS } from '../../../../envs/lake/agent';
import type { LakeBoard } from '../../../../envs/lake/game';
import { DIRECTIONS } from '../../../../envs/lake/map';
import type { Run } from '../../../../training/run';
import { Card, Empty, Hint, Tick } from '../../../components/blocks';
import { ARROWS, LakePicture } from '../../../components/boards/lake/LakeView';
import { TinyButton } from '../../../components/controls/buttons';
import { useKept } from '../kept';
import { useFollowed } from '../transfer/useWeights';
import classes from './NotesBoard.module.css';
import { useAnswer } from '../../../components/useAnswer';
import { evaluator } from './evaluator';

const TINTS = { blank: 'muted', true: 'good', false: 'bad' };

/** What a note says of each code, marked against the hidden mapping. */
function Claims({ note, mapping }: { note: readonly Claim[]; mapping: number[] }): ReactNode {
  return (
    <ul className={`chips ${classes.claims}`} aria-label="Note">
      {LAKE_CLAIMS.map((claims, code) => {
        const said = claims.findIndex(({ text }) => note.some((claim) => claim.text === text));
        const verdict = said < 0 ? 'blank' : said === mapping[code] ? 'true' : 'false';
        const title =
          said < 0 ? `Nothing about code ${code + 1}` : `${claims[said].text}, which is ${verdict}`;
        return (
          <li key={code} className={TINTS[verdict]} data-verdict={verdict} title={title}>
            {code + 1} {DIRECTIONS[said] ?? '?'}
          </li>
        );
      })}
    </ul>
  );
}

function Task({ episode: { position, note = [], turns, solved } }: { episode: Episode }): ReactNode {
  const board = turns.at(-1)!.board as LakeBoard;
  return (
    <li className={classes.task}>
      <LakePicture board={board} />
      <div>
        Task {position + 1} <Tick isGood={solved}> {solved ? 'won' : 'lost'}</Tick>
        <Claims note={note as Claim[]} mapping={board.mapping} />
      </div>
    </li>
  );
}

/** The base model and the newest weights play one evaluation sequence on the lake, and their notes stand side by side. */
export default function NotesBoard({ run }: { run: Run }): ReactNode {
  const { config, checkpoint } = useFollowed(run);
  const [sequence, setSequence] = useKept('notes sequence', 0);
  const { value: columns, error: failure } = useAnswer(async () => {
    if (!checkpoint) return undefined;
    const { base, policy, update } = checkpoint;
    const players = [{ title: 'Before training', model: base }];
    if (update > 0) players.push({ title: `After update ${update}`, model: policy.network });
    return Promise.all(
      players.map(async ({ title, model }) => ({
        title,
        ...(await evaluator().api.deploy({ config }, model, sequence, {})),
      })),
    );
  }, [config, checkpoint, sequence]);
  const first = columns?.[0].tasks[0].episode.board as LakeBoard | undefined;

  return (
    <Card label="The note before and after training" gap={6} h="100%" fz="xs">
      <Group gap="xs" justify="space-between" wrap="nowrap">
        <h2 className="card-title">The note it took to each task</h2>
        <TinyButton flex="none" onClick={() => setSequence(sequence + 1)}>
          Other lakes
        </TinyButton>
      </Group>
      {columns && first ? (
        <>
          <div className={classes.columns} tabIndex={0} role="group" aria-label="Notes">
            {columns.map(({ title, tasks }, column) => (
              <Stack key={column} component="section" gap={4} aria-label={title}>
                <h3 style={{ fontSize: 'inherit' }}>{title}</h3>
                <Stack component="ol" gap={4} flex={1}>
                  {tasks.map(({ episode }) => (
                    <Task key={episode.position} episode={episode} />
                  ))}
                </Stack>
              </Stack>
            ))}
            {columns.length === 1 && <Empty>Press Train to see its notes on the same lakes here.</Empty>}
          </div>
          <Hint>
            Hidden truth: {first.mapping.map((way, code) => `${code + 1}\u00a0${ARROWS[way]}`).join(', ')}.
            Errors are struck out.
          </Hint>
        </>
      ) : (
        <Empty>{failure ?? 'The base model and the trained one play the same lakes here.'}</Empty>
      )}
    </Card>
  );
}
