/** One HTML file to hand on: findings, charts and the transcripts that they cite. It has no script, and loads nothing. */
import { plural } from '../../core/format';
import { rolloutName, rolloutReward, turnsOf } from '../../core/rollout';
import type { CutReport } from '../cuts/weigh';
import type { Behaviour } from '../diagnose/behaviours/reinforced';
import { figure, percent, type Finding } from '../diagnose/finding';
import { firstThings } from '../diagnose/findings';
import { quoted } from '../inspect/filter';
import type { Insight, Inspector, Question, Scope, Summary } from '../inspect/inspector';
import { scoreAll } from '../inspect/pass';
import { lineChart } from './chart';
import { cutsSection } from './cuts';
import { evidenceTable } from './evidence';
import { markup, Markup } from './markup';

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --dim: light-dark(#5b6370, #a6adb8); --inset: #8881; }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; font-size: 1.6rem; } h2 { margin-top: 2rem; font-size: 1.2rem; } h3 { margin: 0; font-size: 1rem; }
p { margin: 0.3rem 0; } small, figcaption, .dim { color: var(--dim); }
article { margin: 0.75rem 0; padding: 0.6rem 0.9rem; border: 1px solid var(--line); border-radius: 8px; }
.problem { border-left: 4px solid #d6367f; } .warning { border-left: 4px solid #d9a21a; }
ol { margin: 0.5rem 0; padding-left: 1.5rem; } li { margin: 0.4rem 0; } summary { cursor: pointer; color: var(--dim); font-size: 13px; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 22rem), 1fr)); gap: 0.5rem 1.5rem; }
figure { margin: 0.5rem 0 0; } svg text { fill: var(--dim); font-size: 11px; }
polyline { fill: none; stroke: #7a5be0; stroke-width: 1.5; } .grid { stroke: var(--line); } .mark { stroke: #d6367f; stroke-dasharray: 3 3; }
.table { overflow-x: auto; } table { border-collapse: collapse; font-size: 13px; white-space: nowrap; }
th, td { padding: 0.25rem 0.9rem 0.25rem 0; border-bottom: 1px solid var(--line); text-align: left; }
pre { margin: 0.1rem 0 0.4rem; padding: 0.4rem 0.6rem; border-radius: 6px; background: var(--inset); font-size: 12.5px; white-space: pre-wrap; }`;

const LONGEST_TEXT = 2000;
const MOST_TURNS = 40;
const MOST_BEHAVIOURS = 6;

interface Citation {
  index: number;
  place: number;
  filter: string;
}

/** With the words marked. A long text keeps its ends, and what lies around the first of them. */
function passage(label: string, text: string | undefined, words: string[]): Markup | undefined {
  if (!text) return undefined;
  const pattern = new RegExp(
    `(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)'})`,
    'i',
  );
  const [half, first] = [LONGEST_TEXT / 2, text.search(pattern)];
  const middle = first > half && first < text.length - half ? [text.slice(first - 100, first + 300)] : [];
  const shown =
    text.length > LONGEST_TEXT + 100
      ? [text.slice(0, half), ...middle, text.slice(-half)].join('\n[…]\n')
      : text;
  return markup`<small>${label}</small><pre>${shown.split(pattern).map((part, at) => (at % 2 ? markup`<mark>${part}</mark>` : part))}</pre>`;
}

async function transcript(
  inspector: Inspector,
  question: Question,
  { index, place, filter }: Citation,
  number: number,
): Promise<Markup> {
  const [{ group, credit }] = await scoreAll(
    inspector.log,
    [index],
    { ...question, isFull: true },
    inspector.registry,
  );
  const { words, cells } = await inspector.matcher.hits(filter, group);
  const rollout = group.rollouts[place];
  const [reward, turns] = [rolloutReward(rollout), turnsOf(rollout)];
  const isShown = (turn: number): boolean =>
    turn < MOST_TURNS / 2 ||
    turn >= turns.length - MOST_TURNS / 2 ||
    cells.some(([own, at]) => own === place && at === turn);
  return markup`<article id="transcript-${number}"><h3>Transcript ${number}: ${rolloutName(rollout, place)} of group ${group.id}</h3>
<p class="dim">${group.step !== undefined && `Step ${group.step} · `}${reward === null ? `Unscored: ${rollout.unscored}` : `Reward ${figure(reward)}`}</p>
${passage('Rules', rollout.episodes[0].rules, words)}
${turns.map((turn, at) =>
  isShown(at)
    ? markup`<p><b>Turn ${at + 1}</b> <small>advantage ${figure(credit[place][at].advantage)}${turn.loggedAdvantage !== undefined && question.side !== 'logged' && `, logged as ${figure(turn.loggedAdvantage)}`}</small></p>${passage('Saw', turn.observation, words)}${passage('Thought', turn.reasoning, words)}${passage('Did', turn.action, words)}`
    : isShown(at - 1) && markup`<p class="dim">Some turns are left out.</p>`,
)}${passage('End', rollout.episodes.at(-1)!.closing, words)}</article>`;
}

export function reportPage(name: string, about: string, body: Markup, warnings: string[]): string {
  return markup`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} · Credit Lab report</title><style>${new Markup(STYLE)}</style>
<main><h1>${name}</h1><p class="dim">${about}</p>
${body}
${warnings.length > 0 && markup`<h2>What was skipped or guessed</h2><ul>${warnings.map((warning) => markup`<li>${warning}</li>`)}</ul>`}</main></html>
`.text;
}

export interface Findings {
  name: string;
  question: Question;
  scope: Scope;
  summary: Summary;
  insight: Insight;
  cuts?: CutReport;
}

export async function writeReport(
  inspector: Inspector,
  { name, question, scope, summary: { totals, steps }, insight, cuts }: Findings,
): Promise<string> {
  const { side, edits = {}, filter, steps: range } = question;
  const citations: Citation[] = [];
  const numberOf = (index: number, place: number): number =>
    citations.findIndex((one) => one.index === index && one.place === place) + 1;
  const cite = (rollouts: Finding['rollouts'], own = ''): Markup[] =>
    rollouts.slice(0, own ? 2 : 1).map(([index, place]) => {
      const number = numberOf(index, place) || citations.push({ index, place, filter: own });
      return markup` <a href="#transcript-${number}">Transcript ${number}</a>`;
    });
  const linkTo = (index: number, place: number): string | undefined =>
    numberOf(index, place) > 0 ? `#transcript-${numberOf(index, place)}` : undefined;
  const findings: Markup[] = [];
  for (const [at, finding] of insight.findings.entries()) {
    const { severity, title, detail, report } = finding;
    const rollouts = await inspector.evidence(scope, finding, 20);
    const cited = cite(rollouts, finding.filter);
    const table = await evidenceTable(inspector.log, scope.all, { ...finding, rollouts }, linkTo);
    findings.push(
      markup`<article id="finding-${at + 1}" class="${severity}"><h3>${title} <small>${severity}</small></h3><p>${detail}${report && markup` <a href="${report}">The public report</a>.`}${cited}</p>
<details${severity !== 'note' && ' open'}><summary>Examples (⚑) from its ${plural(finding.rollouts.length, 'rollout')}</summary>${table}</details></article>`,
    );
  }
  const things = firstThings(insight.findings).map(
    (finding) =>
      markup`<li><b>${finding.action}</b><br><a href="#finding-${insight.findings.indexOf(finding) + 1}">${finding.title}</a></li>`,
  );
  const behaviourOf = ({
    behaviour,
    also,
    share,
    advantage,
    interval,
    curve,
    rollouts,
    filter,
  }: Behaviour): Markup =>
    markup`<article><h3>${behaviour}</h3><p>In ${percent(share)} of rollouts, at a mean advantage of ${figure(advantage)} (${interval.map(figure).join(' to ')}).${also.length > 0 && ` Much the same rollouts: ${also.join('; ')}.`}${cite(rollouts, filter)}</p>
<div class="charts">${lineChart(
      'Share of rollouts',
      curve.map((point) => [point.step, point.share]),
      [],
      percent,
    )}${lineChart(
      'Advantage within the group',
      curve.map((point) => [point.step, point.advantage]),
    )}</div></article>`;
  const behaviours = [inspector.searched(scope, question) ?? [], insight.behaviours.slice(0, MOST_BEHAVIOURS)]
    .flat()
    .map(behaviourOf);
  const chart = (
    title: string,
    measure: string,
    field: 'reward' | 'length' | 'truncatedShare' | 'flatShare' | 'unscoredShare',
  ): Markup | false =>
    steps.some((step) => step[field]) &&
    lineChart(
      title,
      steps.map((step) => [step.step, step[field]]),
      insight.changes.filter((change) => change.measure === measure).map(({ step }) => step),
      field.endsWith('Share') ? percent : figure,
    );
  const cutting = cuts && cutsSection(cuts, ({ group, rollout }) => cite([[group, rollout]]));
  const transcripts: Markup[] = [];
  for (const [at, citation] of citations.entries())
    transcripts.push(await transcript(inspector, question, citation, at + 1));
  const about = [
    `${inspector.log.format}: ${totals.rollouts.toLocaleString('en')} rollouts in ${totals.groups.toLocaleString('en')} groups`,
    totals.reward !== null && `mean reward ${figure(totals.reward)}`,
    side === 'logged'
      ? 'advantages as logged'
      : `scored by ${inspector.registry.estimators[side.credit.estimator].title}`,
    side !== 'logged' && side.truncation.rule !== 'none' && `cut by the rule ${quoted(side.truncation.rule)}`,
    side !== 'logged' && Object.keys(edits).length > 0 && 'with edits made by hand',
    filter && `filter: ${filter}`,
    range && `steps ${range.join('–')}`,
  ];
  const [mined, among] = insight.sampled;
  const body = markup`${findings.length > 0 && markup`<h2>What to do first</h2>${things.length > 0 ? markup`<ol>${things}</ol>` : markup`<p>No finding calls for a change.</p>`}`}
<h2>Findings</h2>${findings.length > 0 ? findings : markup`<p>The diagnosis found nothing wrong.</p>`}
${steps.length > 1 && markup`<h2>Over time</h2><div class="charts">${[chart('Mean reward', 'reward', 'reward'), chart('Tokens in a rollout', 'length', 'length'), chart('Flat groups', 'flat', 'flatShare'), chart('Rollouts cut short', 'truncated', 'truncatedShare'), chart('Unscored rollouts', 'unscored', 'unscoredShare')]}</div>`}
<h2>What is being reinforced</h2><p class="dim">This is association, not cause. Intervals allow for how many behaviours were searched.${mined < among && ` The figures are from ${mined.toLocaleString('en')} of ${among.toLocaleString('en')} groups.`}</p>
${behaviours.length > 0 ? behaviours : markup`<p>No behaviour goes clearly with a higher or lower advantage.</p>`}
${cutting}
${transcripts.length > 0 && markup`<h2>Transcripts</h2>${transcripts}`}`;
  return reportPage(name, about.filter(Boolean).join(' · '), body, inspector.log.warnings);
}
