/** One rollout by a remote model. */
import { turnsOf, type Rollout, type Turn } from '../../core/rollout';
import { Fault, isInterruption } from '../../policies/llm/faults';
import type { Prompts } from '../../policies/llm/prompts';
import type { Message, Reply } from '../../policies/llm/reply';
import { Runner } from '../../rollouts/runner';
import type { GroupSpec, Setup } from '../../rollouts/spec';
import { playRollout } from '../../rollouts/play';
import { UNFINISHED } from './llmRun';
import { TextPlayer, type Speaker } from '../../policies/llm/textPlayer';

type Ask = (dialogue: Message[]) => Promise<Reply>;

export interface Table {
  setup: Setup;
  runner: Runner;
  prompts: Prompts;
  askPolicy: Ask;
  askJudge?: Ask;
}

/**
 * An interrupted rollout goes on where it stopped: environments are deterministic, so its
 * recorded replies and verdicts restore it without a request. Starting it afresh would cost
 * twice, and would favour the short rollouts that faults miss.
 */
export async function playRemoteRollout(
  table: Table,
  spec: GroupSpec,
  index: number,
  earlier: Rollout | undefined,
  onTurn: (rollout: Rollout) => void,
): Promise<Rollout> {
  const { setup, prompts, askPolicy, askJudge } = table;
  const recorded = earlier ? [...turnsOf(earlier)] : [];
  let replayed: Turn | undefined;
  let interrupted = false;
  const noteInterruption = (error: unknown): never => {
    interrupted = error instanceof Fault && isInterruption(error);
    throw error;
  };

  const speak: Speaker = async (dialogue, observation) => {
    replayed = recorded.shift();
    // An adaptive threshold may have moved since, and with it the cut.
    if (observation !== undefined && replayed?.observation !== dialogue[dialogue.length - 1].content) {
      replayed = undefined;
      recorded.length = 0;
    }
    if (!replayed) return askPolicy(dialogue).catch(noteInterruption);
    return { text: replayed.action, reasoning: replayed.reasoning, tokens: replayed.tokens };
  };
  // A world holds its judge, so a judge that knows this rollout's record needs a world of its own.
  const runner = askJudge
    ? await Runner.load(setup, {
        registry: table.runner.registry,
        judge: async (content) =>
          replayed?.signals?.verdict ??
          (await askJudge([{ role: 'user', content }]).catch(noteInterruption)).text,
      })
    : table.runner;

  const plan = runner.plan(spec, index, { withText: true });
  const rollout = await playRollout(
    {
      ...plan,
      onTurn({ episodes }) {
        // As it would stand if the page closed now: the open episode has not met its step limit.
        const open = { ...episodes[episodes.length - 1], stop: 'service-error' as const };
        if (recorded.length === 0) onTurn({ episodes: episodes.with(-1, open), unscored: UNFINISHED });
      },
    },
    new TextPlayer(plan.world, prompts, speak),
  );
  return interrupted ? { ...rollout, unscored: UNFINISHED } : rollout;
}
