import { startInquiry } from '../inquiry/game';
import { inquiryText } from '../inquiry/text';
import type { PreferencesOptions } from './options';
import { ViewerAgent } from './agent';
import { FLAT } from './catalogue';
import { Interview, readEstimate } from './game';
import { cosine } from './vectors';
import {
  describeComparison,
  exampleQuestion,
  neighbourQuestions,
  viewerRules,
  viewerTasks,
  type ViewerWorld,
} from './viewer';

export function createPreferences(options: PreferencesOptions): ViewerWorld {
  const { turns, slip, earlyAnswer, passCosine } = options;
  return {
    ...viewerTasks(options),
    start(task) {
      const interview = new Interview(task, turns);
      const score = (body: string): number | undefined => {
        const estimate = readEstimate(body);
        interview.estimate = estimate ?? interview.estimate;
        return estimate && Number(interview.similarity() > passCosine);
      };
      const metrics = (): Record<string, number> => ({
        cosine: interview.similarity(),
        flatGuessReward: Number(cosine(FLAT, task.weights) > passCosine),
      });
      return startInquiry(interview.inquiry({ score, metrics }));
    },
    text: inquiryText({
      rules: (given) =>
        `${viewerRules(given)}\nThe answer is your final estimate. It scores if its cosine with the true weights is above ${passCosine}.`,
      examples: (given) => [exampleQuestion(given), FLAT.join(', ')],
      feedback: describeComparison,
      choices: neighbourQuestions,
    }),
    createAgent: ({ given }, _, rng) =>
      new ViewerAgent(given.seen, { slip, rng, earlyAnswer }, (estimate) => estimate.join(', ')),
  };
}
