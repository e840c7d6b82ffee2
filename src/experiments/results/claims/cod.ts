import type { Claim, Trial } from '../claim';

const SHARPENED = ['Base model', 'Base model at temperature 0.1'];

/** With both policies, in both worlds. */
function atTask4(features: string[], language = features): Trial[] {
  return ['lm-lake', 'lm-alchemy', 'lake', 'alchemy'].map((experiment) => ({
    setting: `${experiment.endsWith('lake') ? 'Lake' : 'Alchemy'}, success at task 4`,
    experiment,
    measure: 'Task 4',
    method: 'CoD',
    controls: experiment.startsWith('lm-') ? language : features,
  }));
}

const onBlanks = (controls: string[]): Trial => ({
  setting: 'Lake, from a base that seldom writes a note, success at task 4',
  experiment: 'lm-notes',
  measure: 'Task 4',
  method: 'CoD',
  controls,
});

const carried = (measure: string, controls = ['Base policy']): Trial => ({
  setting: `${measure}, success at task 8`,
  experiment: 'transfer',
  measure,
  method: 'Trained',
  controls,
});

/** Against the base as it is, which shows whether a gain carries, and against the base sharpened. */
const carriedByLanguage = (measure: string): Trial[] =>
  SHARPENED.map((control) => ({
    ...carried(measure, [control]),
    setting: `${measure}, success at task 4`,
    experiment: 'lm-transfer',
  }));

function gradients(measure: string, what: string, method: string, control: string): Trial[] {
  const stale = measure === 'Late advantage' ? [] : ['lm-stale'];
  return [...stale, 'lm-gradients', 'gradients'].map((experiment) => ({
    setting: `Alchemy on ${experiment === 'lm-stale' ? 'very stale samples, tuned' : 'stale samples'}, ${what}`,
    experiment,
    measure,
    method,
    controls: [control],
  }));
}

const [REC, REWEIGHTED] = ['REC-OneSide-NoIS', 'Adaptive reweighting'];

export const COD_CLAIMS: Record<string, Claim> = {
  notes: {
    text: 'Credit that crosses tasks teaches an agent to keep notes that help it later.',
    there: 'After training on the lake, the reward is 0.45 at task 1 and 0.76 at task 4.',
    expects: 'higher',
    trials: [onBlanks(['Per task']), ...atTask4(['Per task', 'CoD with its note emptied'])],
    note: 'The first row’s base can use a note and seldom writes one. That weakness was put there on purpose.',
  },
  base: {
    text: 'Training takes the agent beyond what its base could do.',
    there: 'The reward at task 4 rises from 0.28 to 0.76, sampled at temperature 1.',
    expects: 'higher',
    trials: [onBlanks(SHARPENED), ...atTask4(['Base policy'], SHARPENED)],
    note: 'The first row’s base has a weakness that was put there on purpose: its likeliest note is empty, so a low temperature cannot help it. The next two rows start from a base that is only careless. It does about as well with no training once it is sampled at 0.1, so there RL only sharpens it.',
  },
  credit: {
    text: "CoD's credit, from the tasks still to come, beats one return for the whole sequence.",
    there: 'This is the premise of the method. The sources here give no figure for it.',
    expects: 'higher',
    trials: [
      onBlanks(['Whole sequence', 'Plain GRPO']),
      {
        ...onBlanks(['Whole sequence']),
        setting: 'The same base on sequences of 12 tasks, success at task 12',
        experiment: 'lm-notes-long',
        measure: 'Task 12',
      },
      ...atTask4(['Whole sequence', 'Plain GRPO']),
    ],
  },
  harder: {
    text: 'What is learned on easy lakes carries to hard ones.',
    there: 'Gains carry to Hard and to sequences of 8 tasks.',
    expects: 'higher',
    trials: [...carriedByLanguage('Lake Hard'), carried('Lake Hard')],
    note: 'The tiny language model’s gain does carry, but it is again no more than a low temperature gives.',
  },
  domains: {
    text: 'What is learned on the lake carries to other domains.',
    there: 'Gains carry to Alchemy and to Terminal.',
    expects: 'higher',
    trials: [...carriedByLanguage('Alchemy Easy'), carried('Alchemy Easy'), carried('Terminal')],
    note: 'The small policy transfers by construction: code describes its choices in all three domains with the same labels, such as “the note says it helps”. The tiny language model has no such labels, so it is the fair test.',
  },
  ralph: {
    text: 'In Terminal, notes help when one task is tried again and again.',
    there: 'The reward rises with position in a Ralph loop.',
    expects: 'higher',
    trials: [carried('Terminal, Ralph loop', ['Trained, at task 1'])],
  },
  terminal: {
    text: 'In Terminal, notes do not help across different tasks.',
    there: 'The reward shows no rise with position.',
    expects: 'no higher',
    trials: [carried('Terminal', ['Trained, at task 1'])],
    note: 'The small policy starts out knowing no command, so a note about a few reusable forms helps it. An LLM already knows most of a shell.',
  },
  mixing: {
    text: 'Training on two domains at once is less stable.',
    there: 'Setting B is less stable than Setting A, with a slight decline on Alchemy.',
    expects: 'higher',
    trials: [
      {
        setting: 'Largest fall in training reward',
        experiment: 'mixing',
        measure: 'Largest fall',
        method: 'Lake and alchemy',
        controls: ['Lake alone'],
      },
    ],
  },
  drift: {
    text: 'Without reweighting, the mean advantage is still well below zero late in training.',
    there: 'With REC-OneSide-NoIS it starts negative and keeps falling.',
    expects: 'lower',
    trials: gradients('Late advantage', 'mean advantage of the last 17 updates', REC, REWEIGHTED),
    note: 'It does start negative, because a failure takes more turns than a success. With the small policy it then shrinks, as failures become rare. With the tiny language model it stays where it began.',
  },
  steadier: {
    text: 'Adaptive reweighting trains more steadily than GRPO.',
    there: 'On Alchemy it is the steadiest of the three gradients, and GRPO is unstable.',
    expects: 'lower',
    trials: gradients('Largest fall', 'largest fall in training reward', REWEIGHTED, 'GRPO'),
  },
  reweighting: {
    text: 'Adaptive reweighting ends higher than the same gradient without it.',
    there: 'REC-OneSide-NoIS alone is the worst of the three.',
    expects: 'higher',
    trials: gradients('Reward', 'final reward', REWEIGHTED, REC),
  },
};
