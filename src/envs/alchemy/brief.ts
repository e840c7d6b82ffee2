import { range } from '../../core/math';
import type { Claim, StopReason } from '../../core/rollout';
import { BRIEF_FORMAT, NOTE, phrase, replyWords, UNKNOWN } from '../brief';
import type { BriefText } from '../contract';
import { NOTHING, pairTable, readClaims } from './claims';
import { heldPairs, type AlchemyAction, type AlchemyObservation } from './game';
import { LEVELS, pairsOf, type Element, type Level } from './graph';
import type { AlchemyTask } from './tasks';

const TIERS = 'abcd';
/** The most elements of each tier, and the most copies of one. */
const MOST = { easy: { elements: [4, 2, 1, 1], copies: 0 }, hard: { elements: [6, 8, 5, 4], copies: 16 } };
const CLOSINGS: Partial<Record<StopReason, string>> = { success: 'won' };

/** Names the elements by tier and place, as a1, a2, b1. Within a tier their order is that of their random names. */
export function withShortNames(tasks: AlchemyTask[]): AlchemyTask[] {
  const elements = tasks[0].graph.elements.map(({ tier }, index, all) => ({
    tier,
    name: TIERS[tier] + (1 + index - all.findIndex((other) => other.tier === tier)),
  }));
  const graph = { ...tasks[0].graph, elements };
  return tasks.map((task) => ({ ...task, graph }));
}

function namesOf(elements: Element[]): string[] {
  return elements.map(({ name }) => name);
}

/** Each product with its two inputs, or with a question mark. */
function writeAlchemyNote(note: readonly Claim[], elements: Element[]): string {
  const names = namesOf(elements);
  const entries = readClaims(note, elements);
  const products = range(elements.length).filter((element) => elements[element].tier > 0);
  const lines = [...products, NOTHING].flatMap((product) => {
    const own = entries.filter((entry) => entry.product === product);
    if (own.length === 0 && product !== NOTHING) return `${names[product]} ${UNKNOWN}`;
    return own.map(({ pair }) => `${names[product] ?? 'nothing'} ${names[pair.first]} ${names[pair.second]}`);
  });
  return lines.join(' ');
}

/** A claim that the rules of the game rule out, such as two tiers in one pair, makes the whole text no note. */
function readNote(text: string, { elements }: AlchemyObservation): Claim[] | null {
  const names = namesOf(elements);
  const words = replyWords(text);
  const claims = new Map<string, Claim>();
  while (words.length > 0) {
    const [product, one, other] = words.splice(0, words[1] === UNKNOWN ? 2 : 3);
    if (one === UNKNOWN && names.includes(product)) continue;
    const [first, second] = [names.indexOf(one), names.indexOf(other)].sort((a, b) => a - b);
    const claim = pairTable(elements)
      .pairs.find((pair) => pair.first === first && pair.second === second)
      ?.claims.find((option) => (names[option.product] ?? 'nothing') === product)?.claim;
    if (!claim) return null;
    claims.set(claim.subject, claim);
  }
  return [...claims.values()];
}

function made({ elements, last }: AlchemyObservation): string | undefined {
  if (typeof last?.result === 'number') return `made:${elements[last.result].name}`;
  return last && (last.result === 'nothing' ? 'made:nothing' : 'not-held');
}

function holdings({ elements, inventory }: AlchemyObservation): string[] {
  return namesOf(elements).flatMap((name, element) =>
    inventory[element] > 0 ? [name, `×${inventory[element]}`] : [],
  );
}

export function alchemyBrief(level: Level): BriefText<AlchemyObservation, AlchemyAction> {
  const { limited } = LEVELS[level];
  const tiers = MOST[level].elements.map((count, tier) =>
    range(count).map((index) => TIERS[tier] + (index + 1)),
  );
  const [all, products] = [tiers.flat(), tiers.slice(1).flat()];
  const pairs = tiers.slice(0, -1).flatMap((tier) => pairsOf(tier)).length;
  const opening = ({ elements }: AlchemyObservation, note?: readonly Claim[]): string =>
    phrase('alchemy', ...namesOf(elements), note && `${NOTE} ${writeAlchemyNote(note, elements)}`);
  return {
    words: [
      ...['alchemy', NOTE, UNKNOWN, 'nothing', 'made:nothing', 'not-held', 'won', 'stopped', ...all],
      ...products.flatMap((name) => [`made:${name}`, `want:${name}`]),
      ...range(MOST[level].copies).map((count) => `×${count + 1}`),
    ],
    longest: {
      opening: 2 + all.length + 2 * products.length + 3 * pairs,
      observation: 2 + (limited ? 2 * all.length : 0),
      reply: 3,
      note: 3 * products.length,
    },
    rules: (first) =>
      [
        `Make the element that is wanted, by combining two that you hold in each round. The elements are ${namesOf(first.elements).join(', ')}, and their letters are their tiers. You start with those of tier a.`,
        'A recipe takes two elements of one tier, or two of the same element, and makes one of the next tier. Most pairs make nothing, and you are not told the recipes. What you find out may help in later tasks.',
        limited
          ? 'Every attempt uses up both inputs, and you are told what you hold.'
          : 'What you hold is never used up.',
        `${BRIEF_FORMAT} It is what you hope to make, which only you will read, and then the pair. For example: b1 a1 a2`,
      ].join('\n'),
    opening,
    observation: (observation) =>
      phrase(
        made(observation),
        ...(limited ? holdings(observation) : []),
        `want:${observation.elements[observation.target].name}`,
      ),
    parse(reply) {
      const words = replyWords(reply.toLowerCase());
      const isPair = (words.length === 2 || words.length === 3) && words.every((word) => all.includes(word));
      return isPair ? [words.at(-2)!, words.at(-1)!] : null;
    },
    format: (pair) => pair?.join(' ') ?? '',
    choices: (observation) =>
      heldPairs(observation).map((pair) => ({ label: pair.join(' + '), reply: pair.join(' ') })),
    closing: (last, stop) => phrase(stop !== 'malformed' && made(last), CLOSINGS[stop] ?? 'stopped'),
    readNote,
  };
}
