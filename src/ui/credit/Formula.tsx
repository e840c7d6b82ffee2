import katex from 'katex';
import 'katex/dist/katex.min.css';
import type { ReactNode } from 'react';
import type { TurnCredit } from '../../core/rollout';

/** An advantage with its numbers, straight from the estimator's own working. */
export default function Formula({ credit }: { credit: TurnCredit }): ReactNode {
  const [total, baseline, scale, weight, advantage] = [
    credit.return,
    credit.baseline,
    credit.scale,
    credit.weight,
    credit.advantage,
  ].map((value) => value.toFixed(3));
  const tex = String.raw`A = w \cdot \dfrac{R - b}{s} = ${weight} \cdot \dfrac{${total} - (${baseline})}{${scale}} = ${advantage}`;
  return <div dangerouslySetInnerHTML={{ __html: katex.renderToString(tex) }} />;
}
