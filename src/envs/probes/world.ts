/** Any probe as a game and as text. There is one task: what the right actions are never changes. */
import { range, sum } from '../../core/math';
import { Rng } from '../../core/rng';
import type { Game, World } from '../contract';
import { ANSWER_FORMAT, readAnswer, tagAnswer } from '../notes/conventions';
import { ACTION_NAMES, type Move, type Probe } from './probe';

export interface ProbeObservation {
  state: number;
  /** What the last turn paid. */
  paid?: number;
}

export interface ProbeBoard {
  horizon: number;
  status: string;
  moves: { action: number; verdict: Move['verdict']; paid: number }[];
}

function start(probe: Probe, rng: Rng): Game<ProbeObservation, number | null> {
  const { horizon, delay = 0 } = probe;
  const moves: ProbeBoard['moves'] = [];
  const unpaid: { mean: number; amount: number }[] = [];
  let [node, earned] = [0, 0];
  let observation: ProbeObservation = { state: probe.stateOf(0) };
  return {
    observe: () => observation,
    step(action) {
      if (action === null) return { reward: 0, stop: 'malformed' };
      const signals = { probe: { node, action, owed: sum(unpaid.map(({ mean }) => mean)) } };
      const { next, reward, noise, verdict } = probe.move(node, action, moves.length);
      const ends = next === undefined || moves.length === horizon - 1;
      unpaid.push({ mean: reward, amount: reward + (noise ? (rng.chance(0.5) ? noise : -noise) : 0) });
      const paid = sum(unpaid.splice(0, unpaid.length - (ends ? 0 : delay)).map(({ amount }) => amount));
      moves.push({ action, verdict, paid });
      [node, earned] = [next ?? node, earned + reward];
      observation = { state: probe.stateOf(node), paid };
      return { reward: paid, stop: ends ? (earned > 1 - 1e-9 ? 'success' : 'failure') : undefined, signals };
    },
    state: () => probe.describeState(observation.state),
    board: (): ProbeBoard => ({ horizon, status: probe.describeNode(node), moves: [...moves] }),
  };
}

export function probeWorld(probe: Probe): World<null, ProbeObservation, number | null> {
  const names = [...ACTION_NAMES.slice(0, probe.actions)];
  const payment = ({ paid }: ProbeObservation): string =>
    paid ? `That turn paid ${Number(paid.toFixed(3))}. ` : '';
  return {
    probe,
    stepLimit: probe.horizon,
    createTasks: (_, count) => range(count).map(() => null),
    start: (_, rng = new Rng(0)) => start(probe, rng),
    text: {
      rules: () =>
        `${probe.rules}\nYour actions are ${names.join(', ')}. ${ANSWER_FORMAT} For example: ${tagAnswer(names[0])}`,
      observation: (observation, { turn, stepLimit }) =>
        `${payment(observation)}Turn ${turn + 1} of ${stepLimit}. ${probe.describeState(observation.state)}.`,
      parse(reply) {
        const action = names.indexOf(readAnswer(reply)?.toUpperCase() ?? '');
        return action < 0 ? null : action;
      },
      format: (action) => (action === null ? '' : tagAnswer(names[action])),
      choices: () => names.map((label) => ({ label, reply: tagAnswer(label) })),
      closing: (last, stop) =>
        stop === 'malformed'
          ? 'Your reply held no valid action.'
          : payment(last) +
            (stop === 'success' ? 'You earned all there was.' : 'You did not earn all there was.'),
    },
  };
}
