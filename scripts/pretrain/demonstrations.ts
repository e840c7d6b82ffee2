/** A teacher's play, as the contexts that the language model would have held. */
import type { Rng } from '../../src/core/rng';
import type { Claim, Rollout } from '../../src/core/rollout';
import { NOTE } from '../../src/envs/brief';
import type { World } from '../../src/envs/contract';
import type { Context } from '../../src/policies/language/contexts';
import { END, type Tokenizer } from '../../src/policies/language/tokenizer';
import { playRollout } from '../../src/rollouts/play';
import type { CreateTeacher, Teacher } from './teacher';

export interface Manner {
  /** The chance of a careless reply, and of a careless entry in a note. */
  reply: number;
  entry: number;
  /** Otherwise careless text is only read, so that the model learns to recover from mistakes without making them. */
  imitatesMistakes: boolean;
}

export interface Subject {
  world: World;
  tasks: number;
  createTeacher: CreateTeacher<never>;
}

export async function demonstrate(
  { world, tasks, createTeacher }: Subject,
  manner: Manner,
  tokenizer: Tokenizer,
  rng: Rng,
): Promise<{ contexts: Context[]; rollout: Rollout }> {
  const brief = world.brief!;
  const contexts: Context[] = [];
  let teacher: Teacher<never>;
  let first: unknown;
  let last: unknown;
  const read = (text: string): void => void contexts.at(-1)!.tokens.push(...tokenizer.encode(text));
  const write = (text: string, careless: boolean): void => {
    const { tokens, written, logProbs } = contexts.at(-1)!;
    for (const token of tokenizer.encode(`${text} ${END}`)) {
      if (!careless || manner.imitatesMistakes) {
        written.push(tokens.length);
        logProbs.push(0);
      }
      tokens.push(token);
    }
  };
  // The runner shows a player the last observation only as a closing, and the teacher reads it as data.
  const closing: typeof brief.closing = (observation, stop) => brief.closing((last = observation), stop);
  const plan = {
    world: { ...world, text: { ...brief, closing } },
    tasks: world.createTasks(rng, tasks, 'train'),
    rng,
  };
  const rollout = await playRollout(
    { ...plan, carryNote: true, withText: false, withStates: false },
    {
      readsText: true,
      begin(observation, note) {
        first = observation;
        teacher = createTeacher(first as never, note as Claim[], rng);
        contexts.push({ tokens: [], written: [], logProbs: [] });
        read(brief.opening(first, note as Claim[]));
      },
      act(context, prompt, observation) {
        const careless = rng.chance(manner.reply);
        const text = teacher.reply(observation as never, context, careless);
        read(prompt);
        write(text, careless);
        return { text, action: brief.parse(text, observation), tokens: 1 };
      },
      writeNote({ closing, stop }) {
        let careless = false;
        const text = teacher.note!(last as never, stop, () => rng.chance(manner.entry) && (careless = true));
        read(`${closing} ${NOTE}`);
        write(text, careless);
        return { text, action: brief.readNote!(text, first), tokens: 1 };
      },
    },
  );
  return { contexts, rollout };
}
