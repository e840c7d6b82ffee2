import { Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { maximum } from '../../../core/math';
import {
  rolloutName,
  tokenAdvantage,
  type Cell,
  type GroupCredit,
  type Rollout,
  type WrittenToken,
} from '../../../core/rollout';
import { Hint } from '../blocks';
import { Select } from '../controls/Select';
import { SmallButton } from '../controls/buttons';
import { Scale } from '../credit/Scale';
import { COLOURINGS, shade, tokenReach, type Colouring, type ColouringName } from './colourings';
import { Lines } from './Lines';
import { contextsOf } from './context';
import { TokenFacts } from './TokenFacts';
import classes from './Tokens.module.css';
import { UpdateEffect } from './UpdateEffect';

/** It outlasts the choice of a turn. */
const useView = create<{ colourBy: ColouringName; showsUpdate: boolean }>(() => ({
  colourBy: 'advantage',
  showsUpdate: false,
}));

interface Props {
  rollout: Rollout;
  credit: GroupCredit;
  cell: Cell;
}

/** The context of a language model's turn, token by token. Give it a key per turn. */
export default function TokenView({ rollout, credit, cell }: Props): ReactNode {
  const view = useView();
  const [chosen, choose] = useState({ turn: cell.turn, index: 0 });
  const contexts = contextsOf(rollout);
  const lines = contexts.find((context) => context.some(({ turn }) => turn === cell.turn)) ?? [];
  const advantageOf = (turn: number, index: number): number =>
    tokenAdvantage(credit[cell.rollout][turn], index);
  const token = lines.find(({ turn }) => turn === chosen.turn)?.written[chosen.index];
  if (!token) return null;

  const offered = Object.entries<Colouring>(COLOURINGS).filter(
    ([, { valueOf }]) => valueOf(token, 0) !== undefined,
  );
  const [name, colouring] = offered.find(([name]) => name === view.colourBy) ?? offered[0];
  const valueOf = (one: WrittenToken, turn: number, index: number): number =>
    colouring.valueOf(one, advantageOf(turn, index)) ?? 0;
  const values = lines.flatMap(({ turn, written }) =>
    written.map((one, index) => valueOf(one, turn!, index)),
  );
  const reach =
    name === 'advantage' ? tokenReach(credit) : (colouring.reach ?? maximum(values.map(Math.abs), 0));
  const stops = colouring.colours[0] ? [-reach, 0, reach] : [0, reach];
  const showsUpdate =
    view.showsUpdate && contexts.flat().every(({ written }) => written.every(({ change }) => change));

  return (
    <section className={classes.view} aria-label="Tokens">
      <Group gap="xs">
        <Text component="h3" size="sm" fw={600} mr="auto">
          {showsUpdate
            ? `${rolloutName(rollout, cell.rollout)}, before and after its update`
            : 'What the model read and wrote'}
        </Text>
        {!showsUpdate && (
          <Select
            aria-label="Colour tokens by"
            options={offered}
            value={name}
            onChange={(value) => useView.setState({ colourBy: value as ColouringName })}
          />
        )}
        {token.change && (
          <SmallButton onClick={() => useView.setState({ showsUpdate: !showsUpdate })}>
            {showsUpdate ? 'Back to this turn' : 'What did this update do?'}
          </SmallButton>
        )}
      </Group>
      {showsUpdate ? (
        <UpdateEffect contexts={contexts} credit={credit[cell.rollout]} turn={cell.turn} />
      ) : (
        <>
          <Stack gap={6}>
            <Lines
              label="Context"
              lines={lines}
              current={cell.turn}
              draw={(one, turn, index) => (
                <button
                  key={index}
                  className={classes.written}
                  style={{ background: shade(colouring, valueOf(one, turn, index), reach) }}
                  aria-label={`${one.text}, ${colouring.write(valueOf(one, turn, index))}`}
                  aria-pressed={one === token}
                  data-clipped={(name === 'ratio' && one.change?.clipped) || undefined}
                  onPointerEnter={() => choose({ turn, index })}
                  onFocus={() => choose({ turn, index })}
                >
                  {one.text}
                </button>
              )}
            />
            <Hint>
              <Scale
                colours={stops.map((stop) => shade(colouring, stop, reach))}
                ends={[colouring.write(stops[0]), colouring.write(reach)]}
              />
              &emsp;{colouring.meaning} Grey tokens were only read, and are masked.
            </Hint>
          </Stack>
          <TokenFacts token={token} turn={chosen.turn} advantage={advantageOf(chosen.turn, chosen.index)} />
        </>
      )}
    </section>
  );
}
