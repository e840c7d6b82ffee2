/**
 * A Tinker server with a two-word model, which really learns: it says "left" or "right", with one logit for each word
 * that it may have been asked for. A token is a character, except that a sampled word is one token, which no text has.
 */
import { InputError } from '../../src/core/errors';
import { Rng } from '../../src/core/rng';

export const [END, LEFT, RIGHT] = [1, 2, 3];
const WORDS = { [END]: '', [LEFT]: 'left', [RIGHT]: 'right' };
export const tokensOf = (text) => [...text].map((character) => character.codePointAt(0));
const textOf = (tokens) => tokens.map((token) => WORDS[token] ?? String.fromCodePoint(token)).join('');
const said = ({ role, content }) => [...tokensOf(`<${role}>${content}`), END];

/** Which logit speaks after these tokens. */
const logitAt = (tokens) => Number(textOf(tokens).split('<user>').at(-1).includes('right'));
const chanceOfRight = (logits, before) => 1 / (1 + Math.exp(-logits[logitAt(before)]));

function logProbsOf(logits, tokens) {
  return tokens.slice(1).map((token, at) => {
    if (token !== LEFT && token !== RIGHT) return 0;
    const right = chanceOfRight(logits, tokens.slice(0, at + 1));
    return Math.log(token === RIGHT ? right : 1 - right);
  });
}

/**
 * With `jax` it does as SkyRL's JAX back end: it averages the loss, and a new adapter inherits the last one's gradient.
 * `gap` is added to the sampler's log-probabilities.
 */
export function standIn({ jax = false, gap = 0, contextTokens = 100_000 } = {}) {
  const server = {
    calls: [],
    states: new Map(),
    /** The adapter in training, with its gradient so far. */
    adapter: undefined,
    /** Called after each method has had its effect. What it throws is an answer that was lost. */
    after: () => undefined,
    paramsOf: (name) => server.calls.filter(([method]) => method === name).map(([, params]) => params),
    tinker: async (method, params) => {
      server.calls.push([method, params]);
      const result = methods[method](params);
      await server.after(method);
      return result;
    },
  };
  let published;
  const learner = ({ sequences }) => ({
    logprobs: sequences.map(({ tokens }) => logProbsOf(server.adapter.logits, tokens)),
  });
  const methods = {
    open({ state }) {
      if (state && !server.states.has(state)) throw new InputError(`Checkpoint not found: ${state}`);
      const leftOver = (jax && server.adapter) || { gradient: [0, 0], sequences: 0 };
      server.adapter = { ...leftOver, logits: [...(server.states.get(state) ?? [0, 0])] };
      published = undefined;
      return { contextTokens, stopTokens: [END], opensReasoning: false };
    },
    render: ({ messages }) => [...messages.flatMap(said), ...tokensOf('<assistant>')],
    render_after_reply: ({ message }) => [END, ...said(message), ...tokensOf('<assistant>')],
    publish: () => void (published = [...server.adapter.logits]),
    sample({ prompt, base, params: { seed, max_tokens } }) {
      const logits = base ? [0, 0] : published;
      const word = new Rng(seed).chance(chanceOfRight(logits, prompt)) ? RIGHT : LEFT;
      const tokens = [word, END].slice(0, max_tokens);
      const logprobs = logProbsOf(logits, [...prompt, ...tokens]).slice(-tokens.length);
      return {
        tokens,
        logprobs: logprobs.map((own) => own + gap),
        cut: tokens.length < 2,
        text: WORDS[word],
        texts: tokens.map((token) => WORDS[token] || '<end>'),
      };
    },
    base_logprobs: ({ sequences }) => ({
      logprobs: sequences.map(({ tokens }) => logProbsOf([0, 0], tokens)),
    }),
    forward: (params) => ({
      ...learner(params),
      reports: ['logprobs', jax ? 'elementwise_loss' : 'loss:sum'],
    }),
    forward_backward({ sequences, loss, config }) {
      const { adapter } = server;
      const { logprobs: now } = learner({ sequences });
      sequences.forEach(({ tokens, logprobs, advantages }, index) => {
        adapter.sequences++;
        advantages.forEach((advantage, at) => {
          const [token, before] = [tokens[at + 1], tokens.slice(0, at + 1)];
          if (token !== LEFT && token !== RIGHT) return;
          const ratio = Math.exp(now[index][at] - logprobs[at]);
          const isClipped =
            loss === 'ppo' &&
            (advantage > 0 ? ratio > config.clip_high_threshold : ratio < config.clip_low_threshold);
          const slope = isClipped ? 0 : (ratio * advantage) / (jax ? advantages.length : 1);
          adapter.gradient[logitAt(before)] +=
            slope * (Number(token === RIGHT) - chanceOfRight(adapter.logits, before));
        });
      });
      return { logprobs: now };
    },
    /** Plain gradient ascent, which shows a wrong scale where Adam would hide it. */
    optim_step({ adam }) {
      const { logits, gradient, sequences } = server.adapter;
      const mean = gradient.map((own) => own / (jax ? sequences || 1 : 1));
      server.adapter = {
        logits: logits.map((logit, at) => logit + adam.learning_rate * mean[at]),
        gradient: [0, 0],
        sequences: 0,
      };
      return { 'skyrl.ai/grad_norm': Math.hypot(...mean) };
    },
    save({ name }) {
      const state = `tinker://${server.states.size}/weights/${name}`;
      server.states.set(state, [...server.adapter.logits]);
      return state;
    },
  };
  return server;
}
