import type { Claim, Trial } from '../claim';

const [OURS, THEIRS] = ['SPADER', 'SPADER at γ = 0.9'];

const search = (measure: string, method: string, control: string): Trial => ({
  setting: `Search, ${measure === 'F1' ? measure : measure.toLowerCase()}`,
  experiment: 'search',
  measure,
  method,
  controls: [control],
});

export const SPADER_CLAIMS: Record<string, Claim> = {
  recall: {
    text: 'SPADER finds more of the answers than GRPO on the outcome alone.',
    there: 'Recall rises while precision holds. Its tables were not available.',
    expects: 'higher',
    trials: [search('Recall', OURS, 'GRPO'), search('Recall', THEIRS, 'GRPO')],
    note: 'The preset has no discount, and the paper has γ = 0.9. No base model has the words to search WordNet, so only the small policy is tried.',
  },
  f1: {
    text: 'SPADER reaches a higher F1 than GRPO.',
    there: 'It comes first on all four data sets.',
    expects: 'higher',
    trials: [search('F1', OURS, 'GRPO'), search('F1', THEIRS, 'GRPO')],
  },
  peers: {
    text: 'Step-wise peer advantage adds to what the reward gives.',
    there: 'Without it there is a steady loss.',
    expects: 'higher',
    trials: [search('F1', OURS, "GRPO with SPADER's reward")],
  },
  novelty: {
    text: 'The premium for answers that few peers found is needed.',
    there: 'Without it the loss is larger, and training collapses early.',
    expects: 'higher',
    trials: [search('F1', OURS, 'No novelty premium'), search('F1', THEIRS, 'No novelty premium at γ = 0.9')],
  },
  discovery: {
    text: 'The base reward for each new answer is needed too.',
    there: 'Without it the policy chases rare but useless entities.',
    expects: 'higher',
    trials: [search('F1', THEIRS, 'No base reward at γ = 0.9')],
    note: 'At γ = 0.9 an agent that lacks either part stops searching early, so what they show here is that it takes both to outweigh the discount.',
  },
};
