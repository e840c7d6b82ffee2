import type { ReactNode } from 'react';
import { clamp } from '../../../../core/math';
import { ATTRIBUTES } from '../../../../envs/preferences/catalogue';
import type { ViewerPicture } from '../../../../envs/preferences/game';
import { fixed, percent } from '../../format';
import { Frame, type InquiryProps } from './Frame';
import classes from './Inquiry.module.css';

const along = (weight: number): string => percent(clamp(weight, 0, 1));

function Favourite({ ranking }: Pick<ViewerPicture, 'ranking'>): ReactNode {
  const [best] = ranking.toSorted((one, other) => other.worth - one.worth);
  const place = 1 + ranking.filter(({ estimated }) => estimated > best.estimated).length;
  return (
    <p>
      The best unseen movie is <b>{best.name}</b>. The estimate ranks it <b>{place}</b> of {ranking.length}.
    </p>
  );
}

/** The board of both movie tasks. */
export default function ViewerView(props: InquiryProps<ViewerPicture>): ReactNode {
  const { weights, estimate, last, ranking } = props.board.picture;
  return (
    <Frame {...props} measure="Cosine" fraction>
      <table className={classes.table}>
        <thead className="muted">
          <tr>
            <th>Weight</th>
            <th style={{ width: '100%' }}>
              <span className={classes.dot} /> estimate &ensp;
              <span className={classes.dot} data-state="truth" /> hidden truth
            </th>
          </tr>
        </thead>
        <tbody>
          {ATTRIBUTES.map((name, index) => {
            const label = `Estimated ${estimate ? fixed(estimate[index]) : 'nothing yet'}, truly ${fixed(weights[index])}`;
            return (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <div className={classes.track} role="img" aria-label={label} title={label}>
                    <i style={{ width: along(estimate?.[index] ?? 0) }} />
                    <b style={{ left: along(weights[index]) }} />
                  </div>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {last && (
        <p>
          {last.names.join(' over ')}? <b>{last.verdict}.</b>
        </p>
      )}
      {ranking.length > 0 && <Favourite ranking={ranking} />}
    </Frame>
  );
}
