/** One round of play: the worker asks, the person replies, and the scored group joins the Lab's run. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../../../core/errors';
import type { Question } from '../../../../training/players/person';
import { withBatch, withoutCritic } from '../../../../training/players/llmRun';
import type { Connection } from '../../../../workers/connection';
import { openWorker } from '../../../../workers/open';
import { HUMAN, onNewRun, updateRun, useLab } from '../../../shell/currentRun/store';
import { lendRun } from '../llm/borrow';
import { savedRun } from '../../../shell/runs/autosave';

type Role = typeof import('../../../../workers/roles/play');

interface Round {
  playing: boolean;
  question?: Question;
  /** Set while the question waits for its reply. */
  reply?(text: string): void;
  failure?: string;
}

const IDLE: Round = { playing: false, question: undefined, reply: undefined, failure: undefined };
export const useRound = create<Round>(() => IDLE);

let worker: Connection<Role> | undefined;

function ask(question: Question): Promise<string> {
  return new Promise((answer) => {
    const reply = (text: string): void => {
      useRound.setState({ reply: undefined });
      answer(text);
    };
    useRound.setState({ question, reply });
  });
}

/** `peers` is the id of a saved run whose policy plays the rest of the group. With `isSameTask`, the person's earlier tries do. */
export async function playRound(peers?: string, isSameTask = false): Promise<void> {
  const generation = lendRun(withoutCritic(useLab.getState().run.config), HUMAN);
  const { config, dataset, samples } = useLab.getState().run;
  const own = (worker ??= openWorker<Role>('play'));
  useRound.setState({ ...IDLE, playing: true });
  try {
    const policy = peers ? (await savedRun(peers, false)).checkpoint?.policy.network : undefined;
    const tries = isSameTask ? samples.at(-1)!.group.rollouts : [];
    const earlier = tries.map((one, index) => ({ ...one, label: `Try ${tries.length - index}` }));
    const update = samples.length + (isSameTask ? 0 : 1);
    const batch = await own.api.play(
      { setup: { config, dataset }, label: HUMAN, update, policy, earlier },
      proxy(ask),
    );
    updateRun(generation, (run) => withBatch(run, batch));
    useRound.setState(IDLE);
  } catch (error) {
    if (worker !== own) return;
    leaveRound();
    useRound.setState({ failure: messageOf(error) });
  }
}

export function leaveRound(): void {
  worker?.close();
  worker = undefined;
  useRound.setState(IDLE);
}

onNewRun(leaveRound);

// Only a finished round is saved.
addEventListener('beforeunload', (event) => useRound.getState().question && event.preventDefault());
