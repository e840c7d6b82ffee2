import { range } from '../../core/math';
import type { StopReason } from '../../core/rollout';
import type { TextInterface } from '../contract';
import { ANSWER_FORMAT, readAnswer, tagAnswer } from '../notes/conventions';
import { heldPairs, type AlchemyAction, type AlchemyObservation } from './game';

const CLOSINGS: Partial<Record<StopReason, string>> = {
  success: 'You made the target.',
  failure: 'You have too little left to combine.',
  malformed: 'Your reply held no valid action.',
};

export function pairName(names: readonly string[]): string {
  return names.join(' + ');
}

function rules({ elements, target, limited }: AlchemyObservation): string {
  const tiers = range(elements[elements.length - 1].tier + 1).map((tier) => {
    const names = elements.filter((element) => element.tier === tier).map(({ name }) => name);
    return `Tier ${tier}: ${names.join(', ')}`;
  });
  return [
    `Make ${elements[target].name}, an element of tier ${elements[target].tier}, by combining two elements that you hold in each round.`,
    'A recipe takes two elements of one tier, or two of the same element, and makes one of the next tier. Most pairs make nothing, and you are not told the recipes. What you find out may help in later tasks.',
    limited
      ? 'Materials are limited: every attempt uses up both inputs, even if it makes nothing.'
      : 'Materials are unlimited: what you hold is never used up.',
    ...tiers,
    `${ANSWER_FORMAT} For example: ${tagAnswer(pairName([elements[0].name, elements[1].name]))}`,
  ].join('\n');
}

function describeLastAttempt({ elements, last }: AlchemyObservation): string {
  if (!last) return '';
  const { names, result } = last;
  if (result === 'not held') return ` You do not hold ${pairName(names)}.`;
  return ` ${pairName(names)} made ${result === 'nothing' ? result : elements[result].name}.`;
}

function describeInventory({ elements, inventory, limited }: AlchemyObservation): string {
  const held = elements.flatMap(({ name }, element) =>
    inventory[element] === 0 ? [] : limited ? `${name} ×${inventory[element]}` : name,
  );
  return held.join(', ');
}

export const alchemyText: TextInterface<AlchemyObservation, AlchemyAction> = {
  rules,
  observation: (observation, { turn, stepLimit }) =>
    [
      `Round ${turn + 1} of ${stepLimit}.${describeLastAttempt(observation)}`,
      `Target: ${observation.elements[observation.target].name}`,
      `You hold: ${describeInventory(observation)}`,
    ].join('\n'),
  parse(reply) {
    const names = (readAnswer(reply) ?? '').split('+').map((name) => name.trim().toLowerCase());
    return names.length === 2 && !names.includes('') ? [names[0], names[1]] : null;
  },
  format: (names) => (names === null ? '' : tagAnswer(pairName(names))),
  choices: (observation) =>
    heldPairs(observation)
      .map(pairName)
      .map((label) => ({ label, reply: tagAnswer(label) })),
  closing: (_, stop) => CLOSINGS[stop] ?? 'You ran out of rounds.',
};
