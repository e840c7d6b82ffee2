import { Text } from '@mantine/core';
import katex from 'katex';
import 'katex/dist/katex.min.css';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { CreditOptions } from '../../algorithms/advantages/options';
import type { Group, GroupCredit } from '../../core/rollout';
import { fixed, signed } from '../shared/format';
import { cellKey, type Cell } from './cell';
import { clearHighlight, useHighlight } from './highlight';
import { equationOf, termsOf, type Term } from './terms';
import classes from './TurnDetail.module.css';

export interface FormulaProps {
  group: Group;
  credit: GroupCredit;
  cell: Cell;
  options: CreditOptions;
}

/** A flat group's scale is ε alone, which must not read as a division by 0. */
function figureOf({ symbol, value }: Term): string {
  return symbol === 's' && value < 0.001 ? value.toExponential(0) : fixed(value, 3);
}

/** An advantage with its numbers, straight from the estimator's own working. Each term lights up its cells. */
export default function Formula({ group, credit, cell, options }: FormulaProps): ReactNode {
  const terms = useMemo(() => termsOf(group, credit, cell, options), [group, credit, cell, options]);
  const equation = useMemo(() => katex.renderToString(equationOf(options)), [options]);
  const [pointed, setPointed] = useState<Term['symbol']>();
  const [pinned, setPinned] = useState<Term['symbol']>();
  const active = terms.find(({ symbol }) => symbol === (pointed ?? pinned));
  useEffect(() => {
    if (!active) return;
    useHighlight.setState({ credit, cells: new Set(active.sources.map(cellKey)) });
    return clearHighlight;
  }, [active, credit]);

  const pointing = (term: Term): object => ({
    'data-active': term === active || undefined,
    onPointerEnter: () => setPointed(term.symbol),
    onPointerLeave: () => setPointed(undefined),
  });
  const number = (symbol: Term['symbol']): ReactNode => {
    const term = terms.find((one) => one.symbol === symbol);
    return (
      term && (
        <button
          className={classes.term}
          aria-label={`${term.name} ${figureOf(term)}: show its cells`}
          aria-pressed={pinned === symbol}
          {...pointing(term)}
          onFocus={() => setPointed(symbol)}
          onBlur={() => setPointed(undefined)}
          onClick={() => setPinned(pinned === symbol ? undefined : symbol)}
        >
          <i>{symbol}</i>
          {figureOf(term)}
        </button>
      )
    );
  };
  const difference = (
    <span className={classes.line}>
      {number('R')} − {number('b')}
    </span>
  );
  const [scale, weight] = [number('s'), number('w')];

  return (
    <div role="group" aria-label="Formula" className={classes.formula}>
      {/* The TeX is one of our own constants, never a user's text. */}
      <div dangerouslySetInnerHTML={{ __html: equation }} />
      <div className={`numeric ${classes.line}`}>
        {weight}
        {weight && <span>×</span>}
        {scale ? (
          <span className={classes.fraction}>
            {difference}
            {scale}
          </span>
        ) : weight ? (
          <>({difference})</>
        ) : (
          difference
        )}
        <span className={classes.line}>
          = <output aria-label="Advantage">{signed(credit[cell.rollout][cell.turn].advantage, 3)}</output>
        </span>
      </div>
      <dl className={classes.terms}>
        {terms.map((term) => (
          <div key={term.symbol} {...pointing(term)}>
            <dt>
              <i>{term.symbol}</i> {term.name}
            </dt>
            <dd>
              {term.meaning}
              <Text inherit c="dimmed" className="numeric">
                {term.working}
              </Text>
            </dd>
          </div>
        ))}
      </dl>
      <Text size="xs" c="dimmed">
        Point at a term to light up the cells it came from; click to keep them lit.
      </Text>
    </div>
  );
}
