import type { ReactNode } from 'react';
import { LABELS, type CircuitsPicture } from '../../../../envs/circuits/game';
import { Frame, type InquiryProps } from './Frame';
import classes from './Inquiry.module.css';

const STATES = { truth: 'the hidden formula', fits: 'still fits', out: 'ruled out' };

export default function CircuitsView(props: InquiryProps<CircuitsPicture>): ReactNode {
  const { formulas, hidden, survivors } = props.board.picture;
  const stateOf = (circuit: number, formula: number): keyof typeof STATES =>
    hidden[circuit] === formula ? 'truth' : survivors[circuit].includes(formula) ? 'fits' : 'out';
  return (
    <Frame {...props} measure="Formulas left">
      <table className={classes.table}>
        <thead className="muted">
          <tr>
            <th>
              <span className={classes.dot} /> still fits &ensp;
              <span className={classes.dot} data-state="truth" /> hidden truth
            </th>
            {hidden.map((_, circuit) => (
              <th key={circuit} className={classes.mark}>
                {LABELS[circuit]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {formulas.map((text, formula) => (
            <tr key={formula} data-out={survivors.every((left) => !left.includes(formula)) || undefined}>
              <th scope="row" title={text} className="clipped" style={{ maxWidth: 0 }}>
                {formula + 1}. {text}
              </th>
              {hidden.map((_, circuit) => {
                const state = stateOf(circuit, formula);
                return (
                  <td key={circuit} className={classes.mark}>
                    <span className={classes.dot} data-state={state} role="img" aria-label={STATES[state]} />
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Frame>
  );
}
