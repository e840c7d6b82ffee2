/** A finding's proof as a small table: its most telling rollouts, each beside a peer. */
import { whole } from '../../core/format';
import { bestFirst, bucketed } from '../../core/lists';
import { rolloutName, turnsOf } from '../../core/rollout';
import type { GroupFacts } from '../diagnose/facts';
import { figure, type Finding } from '../diagnose/finding';
import { readingOf } from '../diagnose/measures';
import type { Opened } from '../inspect/open';
import { markup, type Markup } from './markup';

const MOST_GROUPS = 2;
const MOST_ROLLOUTS = 4;
const MOST_TURNS = 5;
const ENDING = 40;

/** The places to show: some that the finding is about, and the peer whose reward differs most from theirs. */
function placesIn({ rollouts }: GroupFacts, flagged: number[]): number[] {
  const known = new Set(flagged);
  const peers = bestFirst(
    [...rollouts.keys()].filter((place) => !known.has(place)),
    (place) => Math.abs((rollouts[place].reward ?? 0) - (rollouts[flagged[0]].reward ?? 0)),
  ).slice(0, 1);
  return [...flagged.slice(0, MOST_ROLLOUTS - peers.length), ...peers];
}

function endingOf(text: string): string {
  const characters = [
    ...text
      .slice(-4 * ENDING)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return (characters.length > ENDING ? '…' : '') + characters.slice(-ENDING).join('');
}

/** `linkTo` gives the address of a rollout's transcript, if it is to have one. */
export async function evidenceTable(
  log: Opened,
  all: GroupFacts[],
  { kind, fields = [], rollouts }: Finding,
  linkTo: (index: number, place: number) => string | undefined,
): Promise<Markup> {
  const chosen = bucketed(rollouts.slice(0, 1000), ([index]) => index).slice(0, MOST_GROUPS);
  const told = await log.withText(chosen.map(([[index]]) => index));
  const rows = chosen.flatMap((own, at) => {
    const [group, flagged] = [all[own[0][0]], own.map(([, place]) => place)];
    return placesIn(group, flagged).map((place) => {
      const [facts, rollout] = [group.rollouts[place], told[at].rollouts[place]];
      const turns = turnsOf(rollout).filter(({ masked }) => !masked);
      const logged = turns.flatMap(({ loggedAdvantage }) => loggedAdvantage ?? []).map(figure);
      const byTurn = new Set(logged).size > 1 ? logged : logged.slice(0, 1);
      const [name, address] = [rolloutName(rollout, place), linkTo(group.index, place)];
      const cells: Record<string, Markup | string | false> = {
        Group: group.id,
        Step: group.step !== undefined && `${group.step}`,
        Rollout: markup`${address ? markup`<a href="${address}">${name}</a>` : name}${flagged.includes(place) && ' ⚑'}`,
        Reward: facts.reward === null ? 'none' : figure(facts.reward),
        Advantage: figure(facts.advantage),
        Logged:
          kind === 'logged' &&
          (byTurn.length > MOST_TURNS ? ['…', ...byTurn.slice(-MOST_TURNS)] : byTurn).join(', '),
        Tokens: whole(facts.length),
        ...Object.fromEntries(
          fields.map((field) => [`${field} `, `${readingOf(field)(facts, group) ?? ''}`]),
        ),
        'Reply ends': kind !== 'logged' && endingOf(turns.at(-1)?.action ?? ''),
      };
      return cells;
    });
  });
  const head = Object.keys(rows[0] ?? {}).filter((title) => rows.some((row) => row[title]));
  return markup`<div class="table"><table><tr>${head.map((title) => markup`<th>${title.trim()}</th>`)}</tr>
${rows.map((row) => markup`<tr>${head.map((title) => markup`<td>${row[title]}</td>`)}</tr>`)}</table></div>`;
}
