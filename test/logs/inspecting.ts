import { Inspector } from '../../src/logs/inspect/inspector';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { heldLog } from '../../src/logs/read';

/** All that Inspect finds in a log, or in a list of groups. */
export async function inspect(log, side = DEFAULT_SCORING, more = {}) {
  const inspector = new Inspector(Array.isArray(log) ? heldLog(log) : log);
  const question = { side, ...more };
  const credits = [];
  await inspector.facts(question, undefined, ({ index, credit }) => (credits[index] = credit));
  const scope = await inspector.scope(question);
  const summary = inspector.summary(scope, question);
  const insight = await inspector.insight(scope, question);
  const finding = (kind) => insight.findings.find((one) => one.kind === kind);
  return {
    inspector,
    question,
    credits,
    scope,
    summary,
    insight,
    ...insight,
    totals: summary.totals,
    finding,
  };
}

export const rounded = (value) => Number(value.toFixed(4)) + 0;

export async function joined(pieces) {
  let text = '';
  for await (const piece of pieces) text += piece;
  return text;
}
