import type { CutReport, LostWin } from '../cuts/weigh';
import { cutNotes, cutTable, cuttingRules, cutVerdict } from '../cuts/words';
import { markup, type Markup } from './markup';

/** `cite` links a transcript. The first win that the gentlest window of each rule loses is cited. */
export function cutsSection(report: CutReport, cite: (win: LostWin) => Markup[]): Markup {
  const { head, rows } = cutTable(report);
  const rules = cuttingRules(report);
  const exampleOf = (row: number): Markup | false => {
    const { signal, lost } = rules[row];
    const isGentlest = rules.findLast((rule) => rule.signal === signal && rule.winsLost > 0) === rules[row];
    return isGentlest && markup`${cite(lost[0])}, cut after turn ${lost[0].turn + 1}`;
  };
  const lines = rows.map(
    (cells, row) => markup`<tr>${[...cells, exampleOf(row)].map((cell) => markup`<td>${cell}</td>`)}</tr>`,
  );
  return markup`<h2>Would cutting pay?</h2><p>${cutVerdict(report)}</p>
${rows.length > 0 && markup`<div class="table"><table><tr>${[...head, 'A lost win'].map((title) => markup`<th>${title}</th>`)}</tr>${lines}</table></div>`}
<ul class="dim">${cutNotes(report).map((note) => markup`<li>${note}</li>`)}</ul>`;
}
