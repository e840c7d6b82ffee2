import { Box, Stack, Text } from '@mantine/core';
import katex from 'katex';
import 'katex/dist/katex.min.css';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { explainTurn } from '../../../algorithms/advantages/explain';
import type { Expression, Term } from '../../../algorithms/advantages/explanation';
import type { CreditOptions } from '../../../algorithms/advantages/options';
import type { Group, GroupCredit } from '../../../core/rollout';
import { Hint } from '../blocks';
import { fixed, signed } from '../format';
import { cellKey, type Cell } from './cell';
import { digitsFor, figureOf } from './digits';
import { clearHighlight, useHighlight } from './highlight';
import classes from './TurnDetail.module.css';

export interface FormulaProps {
  group: Group;
  credit: GroupCredit;
  cell: Cell;
  options: CreditOptions;
}

const MOST_LISTED = 10;

function workingText({ label, values, remark }: NonNullable<Term['working']>, digits: number): string {
  const shown = values.slice(0, MOST_LISTED).map((value) => fixed(value, digits).replace(/\.?0+$/, ''));
  if (values.length > MOST_LISTED) shown.push(`and ${values.length - MOST_LISTED} more`);
  return [shown.length > 0 ? `${label}: ${shown.join(', ')}` : label, remark].filter(Boolean).join(', ');
}

/** A quotient is drawn as a fraction, and a sum gets brackets where it is a factor or is taken away. */
function draw(expression: Expression, drawTerm: (name: string) => ReactNode, bracketSums = false): ReactNode {
  if (typeof expression === 'string') return drawTerm(expression);
  const [left, operator, right] = expression;
  if (operator === '/')
    return (
      <span className={classes.fraction}>
        {draw(left, drawTerm)}
        {draw(right, drawTerm)}
      </span>
    );
  const bracketed = bracketSums && operator !== '×';
  return (
    <span className={classes.line}>
      {bracketed && '('}
      {draw(left, drawTerm, operator === '×')} {operator} {draw(right, drawTerm, operator !== '+')}
      {bracketed && ')'}
    </span>
  );
}

/** An advantage with its numbers, straight from the estimator's own working. Each term lights up its cells. */
export default function Formula({ group, credit, cell, options }: FormulaProps): ReactNode {
  const { tex, expression, terms } = useMemo(
    () => explainTurn({ group, credit, cell }, options),
    [group, credit, cell, options],
  );
  const { advantage, terms: values } = credit[cell.rollout][cell.turn];
  const digits = digitsFor(expression, values);
  const equation = useMemo(() => katex.renderToString(tex), [tex]);
  const [pointed, setPointed] = useState<string>();
  const [pinned, setPinned] = useState<string>();
  const active = terms.find(({ name }) => name === (pointed ?? pinned));
  useEffect(() => {
    if (!active) return;
    useHighlight.setState({ credit, cells: new Set(active.sources?.map(cellKey)) });
    return clearHighlight;
  }, [active, credit]);

  const pointing = (term: Term): object => ({
    'data-active': term === active || undefined,
    onPointerEnter: () => setPointed(term.name),
    onPointerLeave: () => setPointed(undefined),
  });
  const drawTerm = (name: string): ReactNode => {
    const term = terms.find((one) => one.name === name)!;
    return (
      <button
        className={classes.term}
        aria-label={`${term.title} ${figureOf(values[name], digits)}: show its cells`}
        aria-pressed={pinned === name}
        {...pointing(term)}
        onFocus={() => setPointed(name)}
        onBlur={() => setPointed(undefined)}
        onClick={() => setPinned(pinned === name ? undefined : name)}
      >
        <i>{term.symbol}</i>
        {figureOf(values[name], digits)}
      </button>
    );
  };

  return (
    <Stack role="group" aria-label="Formula" className={classes.formula} gap="xs" fz="sm">
      {/* The TeX is one of our own constants, never a user's text. */}
      <div dangerouslySetInnerHTML={{ __html: equation }} />
      <div className={`numeric ${classes.line}`}>
        {draw(expression, drawTerm)}
        <span className={classes.line}>
          = <output aria-label="Advantage">{signed(advantage, 3)}</output>
        </span>
      </div>
      <dl className={classes.terms}>
        {terms.map((term) => (
          <div key={term.name} {...pointing(term)}>
            <Box component="dt" fw={600}>
              <i>{term.symbol}</i> {term.title}
            </Box>
            <dd>
              {term.meaning}
              <Text inherit c="dimmed" className="numeric">
                {term.working && workingText(term.working, digits)}
              </Text>
            </dd>
          </div>
        ))}
      </dl>
      <Hint>Point at a term to light up the cells it came from; click to keep them lit.</Hint>
    </Stack>
  );
}
