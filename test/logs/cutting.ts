import { weighCuts } from '../../src/logs/cuts/weigh';
import { Inspector } from '../../src/logs/inspect/inspector';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { heldLog } from '../../src/logs/read';

export async function cutsOf(log, options = {}, filter = undefined) {
  const inspector = new Inspector(Array.isArray(log) ? heldLog(log) : log);
  return weighCuts(inspector, await inspector.scope({ side: DEFAULT_SCORING, filter }), options);
}

export const countsOf = ({ cut, winsLost, turnsSaved, tokensSaved }) => [
  cut,
  winsLost,
  turnsSaved,
  tokensSaved,
];

export const ruleOf = ({ rules }, signal, window) =>
  rules.find((rule) => rule.signal === signal && rule.window === window);
