import type { Claim, Trial } from '../claim';

const [OURS, THEIRS] = ['SPADER', 'SPADER at γ = 0.9'];

const search = (measure: string, method: string, control: string): Trial => ({
  setting: `Search, ${measure === 'F1' ? measure : measure.toLowerCase()}`,
  experiment: 'search',
  measure,
  method,
  controls: [control],
});

const island = (measure: string, ...controls: string[]): Trial => ({
  setting: `Island with a planted weakness, ${measure === 'F1' ? measure : measure.toLowerCase()}`,
  experiment: 'lm-island',
  measure,
  method: OURS,
  controls,
});

const COLD = 'Base model at temperature 0.1';

export const SPADER_CLAIMS: Record<string, Claim> = {
  recall: {
    text: 'SPADER finds more of the answers than GRPO on the outcome alone.',
    there: 'Recall rises while precision holds. Its tables were not available.',
    expects: 'higher',
    trials: [
      island('Recall', 'GRPO', COLD),
      search('Recall', OURS, 'GRPO'),
      search('Recall', THEIRS, 'GRPO'),
    ],
    note: "The island's base shuns the links that lead to the tail, a weakness that was put there on purpose, and it trains with the paper's γ = 0.9. The small policy's preset has no discount.",
  },
  f1: {
    text: 'SPADER reaches a higher F1 than GRPO.',
    there: 'It comes first on all four data sets.',
    expects: 'higher',
    trials: [island('F1', 'GRPO', COLD), search('F1', OURS, 'GRPO'), search('F1', THEIRS, 'GRPO')],
    note: "The weakness of the island's base was put there on purpose.",
  },
  peers: {
    text: 'Step-wise peer advantage adds to what the reward gives.',
    there: 'Without it there is a steady loss.',
    expects: 'higher',
    trials: [island('F1', "GRPO with SPADER's reward"), search('F1', OURS, "GRPO with SPADER's reward")],
  },
  novelty: {
    text: 'The premium for answers that few peers found is needed.',
    there: 'Without it the loss is larger, and training collapses early.',
    expects: 'higher',
    trials: [
      island('F1', 'No novelty premium'),
      island('F1', 'No premium, larger base reward'),
      search('F1', OURS, 'No novelty premium'),
      search('F1', THEIRS, 'No novelty premium at γ = 0.9'),
    ],
    note: 'On the island, whose base has a weakness that was put there on purpose, the premium counts for its size: paying every find five times the base reward does as well.',
  },
  discovery: {
    text: 'The base reward for each new answer is needed too.',
    there: 'Without it the policy chases rare but useless entities.',
    expects: 'higher',
    trials: [search('F1', THEIRS, 'No base reward at γ = 0.9')],
    note: 'At γ = 0.9 an agent that lacks either part stops searching early, so what they show here is that it takes both to outweigh the discount.',
  },
};
