/** A formula is one word, as x0&!x1, and so is a probe, as A101. */
import type { BriefText } from '../contract';
import { inquiryBrief } from '../inquiry/brief';
import type { Reply, Seen } from '../inquiry/game';
import { FORMULAS, type Formula } from './formulas';
import { LABELS, probesOf, writeProbe, type CircuitsGiven, type Probe, type ProbeResult } from './game';

export function formulaWord({ text }: Formula): string {
  return text
    .replace(/\(not (x\d)\)|not (x\d)/g, '!$1$2')
    .replaceAll(' and ', '&')
    .replaceAll(' or ', '|');
}

const compact = (probe: string): string => probe.replace(/[(),\s]/g, '');

export function probeWord(probe: Probe): string {
  return compact(writeProbe(probe));
}

export function circuitsBrief(
  poolSize: number,
  hidden: number,
): BriefText<Seen<CircuitsGiven, ProbeResult>, Reply> {
  const probes = new Map(probesOf(hidden).map((probe) => [probeWord(probe), writeProbe(probe)]));
  const labels = LABELS.slice(0, hidden);
  return inquiryBrief({
    words: [
      ...['circuits', `find:${labels}`, ...probes.keys()],
      ...[...probes.keys()].flatMap((probe) => [`${probe}=0`, `${probe}=1`]),
      ...FORMULAS.map(formulaWord),
    ],
    longest: { opening: 1 + poolSize, first: 1, body: hidden },
    legend: ({ pool }) =>
      `Identify the hidden boolean circuits ${[...labels].join(', ')}. Each has the inputs x0, x1, x2 and is one of these formulas, where ! is not, & is and, and | is or. Two may be the same.
${pool.map(formulaWord).join(' ')}
To see what A gives for x0 = 1, x1 = 0 and x2 = 1: ask A101
To answer, with each circuit's formula in order: answer ${[...labels].map((_, index) => formulaWord(pool[index % 2])).join(' ')}
You score the share that is right.`,
    opening: ({ pool }) => `circuits ${pool.map(formulaWord).join(' ')}`,
    first: () => `find:${labels}`,
    feedback: (result) => `${probeWord(result)}=${result.output}`,
    bodyOf: (tag, words, { pool }) =>
      tag === 'interact'
        ? (probes.get(words.join('').toUpperCase()) ?? '')
        : words.map((word) => 1 + pool.findIndex((formula) => formulaWord(formula) === word)).join(', '),
    wordsOf: ({ tag, body }, { pool }) =>
      tag === 'interact'
        ? compact(body)
        : body
            .split(',')
            .map((number) => (pool[Number(number) - 1] ? formulaWord(pool[Number(number) - 1]) : 'invalid'))
            .join(' '),
    questions: () => [...probes.values()],
  });
}
