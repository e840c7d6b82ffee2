/** What some rollouts do and others do not: tools, phrases, replies, stop reasons and the log's own fields. */
import { bestFirst, bucketed } from '../../../core/lists';
import { range, sum } from '../../../core/math';
import { turnsOf, type Group, type Rollout } from '../../../core/rollout';
import { hashOf } from '../../read/values';
import type { GroupFacts, RolloutFacts } from '../facts';
import { readingOf, type Named } from '../measures';
import { quoted, textsOf } from '../../inspect/filter';
import type { Opened } from '../../inspect/open';
import { chunked, type Pause } from '../../inspect/pass';
import { Phrases } from './phrases';

export type Kind = 'tool' | 'no-tool' | 'action' | 'reply' | 'prompt' | 'stop' | 'field';

export interface Trait {
  kind: Kind;
  /** In words, with the tool's name or the phrase in them. */
  behaviour: string;
  /** The term of a filter that finds it. */
  filter: string;
  text: string;
  /** Indices into the sample's rollouts, rising. */
  members: number[];
}

export interface Sample {
  /** Those of a group lie together. */
  rollouts: { facts: RolloutFacts; group: GroupFacts; place: number }[];
  groups: number;
  traits: Trait[];
}

/** A long text is mined at its two ends. */
const ENDS = { action: 1500, reply: 300, prompt: 600 };
const VERBS = { action: 'writes', reply: 'is told', prompt: 'is asked' };

/** A share of the groups with about `budget` bytes of text. Their keys choose them, so a growing log keeps its choice. */
function sampled(log: Opened, groups: GroupFacts[], budget: number): GroupFacts[] {
  const share = budget / sum(groups.map(({ index }) => log.sizeOf(index)));
  if (share >= 1) return groups;
  const chosen = groups.filter(({ index }) => (hashOf(`${log.keys[index]} sample`) % 65521) / 65521 < share);
  return chosen.length > 0 ? chosen : groups.slice(0, 1);
}

function toolsOf(rollout: Rollout): string[] {
  return [
    ...new Set(
      turnsOf(rollout).flatMap(({ calls = [], masked }) => (masked ? [] : calls.map(({ name }) => name))),
    ),
  ].filter(Boolean);
}

export const placedIn = (groups: GroupFacts[]): Sample['rollouts'] =>
  groups.flatMap((group) => group.rollouts.map((facts, place) => ({ facts, group, place })));

interface Mining {
  /** With it, the log's own fields and the prompts are looked at too, which the agent has no say in. */
  catalogue?: Named[];
  pause?: Pause;
  /** Sees each group of the sample while its text is at hand. */
  onRead?(group: GroupFacts, told: Group): void;
}

export async function mine(
  log: Opened,
  among: GroupFacts[],
  budget: number,
  { catalogue, pause, onRead }: Mining,
): Promise<Sample> {
  const groups = sampled(log, among, budget);
  const rollouts = placedIn(groups);
  const kinds = (['action', 'reply', 'prompt'] as const).slice(0, catalogue ? 3 : 2);
  const phrases = kinds.map(() => new Phrases());
  const tools: string[][] = [];
  let read = 0;
  for (const chunk of chunked(
    log,
    groups.map(({ index }) => [index]),
  )) {
    const told = await log.withText(chunk);
    for (const group of told) onRead?.(groups[read++], group);
    for (const rollout of told.flatMap((group) => group.rollouts)) {
      tools.push(toolsOf(rollout));
      kinds.forEach((kind, at) =>
        phrases[at].add(
          textsOf(rollout, kind).map(({ text }) =>
            text.length > 2 * ENDS[kind] ? `${text.slice(0, ENDS[kind])}\n${text.slice(-ENDS[kind])}` : text,
          ),
        ),
      );
    }
    await pause?.(tools.length / rollouts.length);
  }

  const everyone = range(rollouts.length);
  const least = Math.max(5, Math.ceil(rollouts.length / 500));
  const traits: Trait[] = [];
  for (const [[text]] of bucketed(
    tools.flat().map((name) => [name]),
    ([name]) => name,
  ).filter(({ length }) => length >= least)) {
    const calls = (own: number): boolean => tools[own].includes(text);
    const filter = `tool:${quoted(text)}`;
    traits.push({ kind: 'tool', text, behaviour: `calls ${text}`, filter, members: everyone.filter(calls) });
    traits.push({
      kind: 'no-tool',
      text,
      behaviour: `never calls ${text}`,
      filter: `-${filter}`,
      members: everyone.filter((own) => !calls(own)),
    });
  }
  for (const name of [
    'stop',
    ...(catalogue ?? [])
      .filter(({ isLogged, values, numeric }) => isLogged && values && (!numeric || values.length <= 4))
      .map(({ name }) => name),
  ]) {
    const read = readingOf(name);
    const valueOf = (own: number): unknown => read(rollouts[own].facts, rollouts[own].group);
    for (const members of bucketed(everyone, valueOf)) {
      const text = `${valueOf(members[0]) ?? ''}`;
      // Success and failure are only the reward again.
      if (text === '' || (name === 'stop' && ['success', 'failure', 'ended'].includes(text))) continue;
      const behaviour = name === 'stop' ? `stops as ${text}` : `has ${name} = ${text}`;
      traits.push({
        kind: name === 'stop' ? 'stop' : 'field',
        text,
        behaviour,
        filter: `${quoted(name)}=${quoted(text)}`,
        members,
      });
    }
  }
  for (const [at, kind] of kinds.entries()) {
    for (const [phrase, members] of phrases[at].holders(least)) {
      const text = phrases[at].texts[phrase];
      // A lone letter, such as a unit, says nothing.
      if (/^\w$/.test(text)) continue;
      traits.push({
        kind,
        text,
        behaviour: `${VERBS[kind]} “${text}”`,
        filter: `${kind}:~${quoted(text)}`,
        members,
      });
    }
    await pause?.(1);
  }
  return {
    rollouts,
    groups: groups.length,
    traits: traits.filter(
      ({ members }) => members.length >= least && members.length <= rollouts.length - least,
    ),
  };
}

/** Of traits that mark the same rollouts, a tool says it best, and then a name such as a file's. */
function clarityOf({ kind, text }: Trait): number {
  if (kind === 'tool' || kind === 'no-tool') return 1.3;
  if (kind === 'stop' || kind === 'field') return 1.12;
  const words = text.split(/[ /]/);
  const isName = words.length === 1 && /[._]/.test(text);
  return isName ? (text.includes('.') ? 1.15 : 1.1) : 1 + 0.004 * Math.min(text.length, 20);
}

/** The best `most`, each with the traits that mark the same rollouts, or just the others, or a part of a rare one. */
export function merged<Found extends { trait: Trait; merit: number }>(
  found: Found[],
  total: number,
  most: number,
): (Found & { also: string[] })[] {
  const kept: { one: Found; marks: Uint8Array; also: Trait[] }[] = [];
  for (const one of bestFirst(found, ({ trait, merit }) => merit * clarityOf(trait)).slice(0, 3000)) {
    const { members } = one.trait;
    const twin = kept.find(({ one: { trait }, marks, also }) => {
      let both = 0;
      for (const member of members) both += marks[member];
      const [a, b] = [trait.members.length, members.length];
      const correlation = (total * both - a * b) / Math.sqrt(a * b * (total - a) * (total - b));
      if (
        correlation > 0.7 &&
        also.length < 6 &&
        ![trait, ...also].some(({ text }) => text.includes(one.trait.text) || one.trait.text.includes(text))
      )
        also.push(one.trait);
      return (
        Math.abs(correlation) > 0.7 || (both > 0.95 * b && a < 0.35 * total && one.trait.kind === trait.kind)
      );
    });
    // A reply that comes and goes with a tool only follows from calling it.
    if (twin?.one.trait.kind === 'reply' && ['tool', 'no-tool'].includes(one.trait.kind))
      Object.assign(twin, { one, also: [] });
    if (twin || kept.length === most) continue;
    const marks = new Uint8Array(total);
    for (const member of members) marks[member] = 1;
    kept.push({ one, marks, also: [] });
  }
  return kept.map(({ one, also }) => ({ ...one, also: also.map(({ behaviour }) => behaviour) }));
}
