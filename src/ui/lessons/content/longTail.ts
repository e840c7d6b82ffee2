import { taskMeasure, TURNS } from '../../compare/measures';
import { contrast, measuresView, scoreText } from '../findings';
import type { Lesson } from '../lesson';

const [HEAD, TAIL, RECALL, F1] = ['headRecall', 'tailRecall', 'recall', 'f1'].map(taskMeasure);

const SEARCH = { preset: 'spader-search', changes: { updates: 40 }, seeds: 3, controls: ['updates'] };

const NO_DISCOVERY = { 'rewards.discovery': 0, 'rewards.novelty': 0 };

export const longTail: Lesson = {
  title: 'The long tail',
  summary:
    'A question has many answers, and the first search finds only the famous ones. What makes an agent keep digging?',
  topic: 'SPADER',
  steps: [
    {
      ...SEARCH,
      title: 'Paying for discoveries',
      setting:
        'The agent searches an encyclopedia, then lists its answers. GRPO pays only for the final F1. SPADER also pays each search for the answers it is first to find, more for those its peers missed, and compares rollouts step by step.',
      question: 'Which finds more of the obscure answers?',
      options: {
        higher: 'SPADER',
        lower: 'GRPO on the final F1',
        'within noise': 'There is no clear difference',
      },
      variants: {
        'GRPO on F1': {
          'credit.estimator': 'grpo',
          ...NO_DISCOVERY,
          'rewards.toolCost': 0,
        },
        SPADER: {},
      },
      View: measuresView([TAIL, HEAD]),
      explain([grpo, spader]) {
        const { verdict, text } = contrast(spader, grpo, TAIL);
        return {
          answer: verdict,
          text: [
            `On unseen questions SPADER recalls ${scoreText(spader, TAIL)} of the tail and GRPO ${scoreText(grpo, TAIL)}: a difference of ${text}. For the head the figures are ${scoreText(spader, HEAD)} and ${scoreText(grpo, HEAD)}, and for F1 ${scoreText(spader, F1)} and ${scoreText(grpo, F1)}.`,
            'With one final score, a search that found a rare answer gets the same credit as one that found nothing. A reward on the turn itself tells them apart. SPADER changes the reward and the estimator at once; Compare can separate the two.',
          ],
        };
      },
    },
    {
      ...SEARCH,
      seeds: 5,
      title: 'What γ does to stopping',
      setting:
        "Each turn's return discounts later rewards by γ per turn. The final F1 comes last, so every further search delays it. To see this alone, two of the agents get nothing for their discoveries.",
      question: "With the paper's discount in place of none, how long does such an agent search?",
      options: {
        lower: 'It stops sooner',
        higher: 'It searches longer',
        'within noise': 'There is no clear difference',
      },
      variants: {
        'No discount': { ...NO_DISCOVERY, 'credit.gamma': 1 },
        "The paper's γ": { ...NO_DISCOVERY, 'credit.gamma': 0.9 },
        "The paper's γ, discoveries paid": { 'credit.gamma': 0.9 },
      },
      View: measuresView([TURNS, RECALL]),
      explain([patient, discounted, paid]) {
        const { verdict, text } = contrast(discounted, patient, TURNS);
        const [high, low] = [patient, discounted].map(([run]) => run.config.credit.gamma);
        return {
          answer: verdict,
          text: [
            `At γ = ${low} the agent takes ${scoreText(discounted, TURNS, 1)} turns, against ${scoreText(patient, TURNS, 1)} at γ = ${high}: a difference of ${text}. Its recall is ${scoreText(discounted, RECALL)} against ${scoreText(patient, RECALL)}. Paid for its discoveries too, the discounted agent takes ${scoreText(paid, TURNS, 1)} turns and recalls ${scoreText(paid, RECALL)}.`,
            'A discount is a price on time. A search that finds nothing shrinks the final reward by a factor of γ, which is far more than the tool cost takes. So it is γ, more than the tool cost, that says when a search is no longer worth it. A reward for discoveries comes at once, and pulls the other way.',
          ],
        };
      },
    },
  ],
};
