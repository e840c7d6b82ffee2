/** The decoder for the CPU. `assembly/decode.ts` takes tokens through the model in a memory of its own, with no tensors. */
import { instantiate, PAGE, SCRATCH, type Kernels } from '../../tensors/wasm';
import { ANGLES, type LanguageModel } from '../model';
import { END } from '../tokenizer';
import { cacheRows, shapeKey, type Decoder, type Reply, type Request } from './decoder';
import { PrefixTree, type Paths } from './prefixTree';
import { drawToken } from './sampling';

/** Enough rows for a matrix product to pay, and few enough for their keys and values to stay in the processor's cache. */
const TOGETHER = 32;
const FLOAT = 4;

type Part =
  'angles' | 'weights' | 'rows' | 'tokens' | 'jobs' | 'stream' | 'cache' | 'hidden' | 'logits' | 'work';

/** The memory for models of one shape, and what it has cached of the latest. */
class Workspace {
  readonly key: string;
  private readonly capacity: number;
  private readonly kernels: Kernels;
  private readonly floats: Float32Array;
  private readonly ints: Int32Array;
  /** Where each part begins, in floats. */
  private readonly at = {} as Record<Part, number>;
  private model?: LanguageModel;
  private tree!: PrefixTree;
  /** By row of the cache: its row of `hidden` and `logits`, counted from 1, if it has been asked for them. */
  private outputOf!: Int32Array;
  private outputs = 0;

  constructor(model: LanguageModel) {
    const { words, layers, width, context } = model;
    this.key = shapeKey(model);
    this.capacity = cacheRows(model, TOGETHER);
    const places = TOGETHER * context;
    const lengths: Record<Part, number> = {
      angles: ANGLES.length,
      weights: model.weights.length,
      rows: places,
      tokens: places,
      jobs: 2 * places,
      stream: places * width,
      cache: this.capacity * layers * 2 * width,
      hidden: this.capacity * width,
      logits: this.capacity * words.length,
      work: TOGETHER * 8 * width,
    };
    let end = SCRATCH / FLOAT;
    for (const part of Object.keys(lengths) as Part[]) [this.at[part], end] = [end, end + lengths[part]];
    const memory = new WebAssembly.Memory({ initial: Math.ceil((FLOAT * end) / PAGE) });
    this.kernels = instantiate(memory, 0);
    [this.floats, this.ints] = [new Float32Array(memory.buffer), new Int32Array(memory.buffer)];
    this.floats.set(ANGLES, this.at.angles);
    const addresses = (
      ['angles', 'weights', 'rows', 'tokens', 'jobs', 'stream', 'cache', 'work'] as const
    ).map((part) => FLOAT * this.at[part]);
    this.kernels.useModel(...addresses, words.length, layers, width / 4, model.window, TOGETHER);
  }

  write(model: LanguageModel, requests: Request[], temperature: number): Reply[] {
    if (model.weights !== this.model?.weights || !this.tree.hasRoomFor(requests)) this.empty(model);
    const { floats, ints, at, tree, outputOf } = this;
    const [words, end] = [model.words.length, model.words.indexOf(END)];
    const located = tree.locate(requests, model.context);
    ints.set(located.rows, at.rows);
    ints.set(located.tokens, at.tokens);
    const paths: Paths = { ...located, rows: ints.subarray(at.rows), tokens: ints.subarray(at.tokens) };
    this.kernels.read(this.setJobs(paths.unread));

    const replies = requests.map(({ withLogits }): Reply => ({
      tokens: [],
      logProbs: [],
      logits: withLogits ? [] : undefined,
    }));
    let writing = requests.map(({ tokens }, index) => ({
      index,
      start: paths.starts[index],
      position: tokens.length - 1,
    }));
    while (writing.length > 0) {
      const [first, jobs]: [number, Paths['unread']] = [this.outputs, []];
      for (const { start, position } of writing) {
        const row = tree.visit(paths, start, position);
        if (outputOf[row] > 0) continue;
        outputOf[row] = ++this.outputs;
        jobs.push([start, position]);
      }
      this.kernels.predict(
        FLOAT * (at.hidden + first * model.width),
        FLOAT * (at.logits + first * words),
        this.setJobs(jobs),
      );

      writing = writing.filter((writer) => {
        const [{ most, rng, withHidden }, reply] = [requests[writer.index], replies[writer.index]];
        const output = outputOf[paths.rows[writer.start + writer.position]] - 1;
        if (withHidden)
          reply.hidden ??= floats.slice(
            at.hidden + output * model.width,
            at.hidden + (output + 1) * model.width,
          );
        if (most === 0) return false;
        const logits = floats.subarray(at.logits + output * words, at.logits + (output + 1) * words);
        const { token, logProb } = drawToken(logits, rng, temperature);
        reply.tokens.push(token);
        reply.logProbs.push(logProb);
        reply.logits?.push(logits.slice());
        paths.tokens[writer.start + ++writer.position] = token;
        return token !== end && reply.tokens.length < most;
      });
    }
    return replies;
  }

  private empty(model: LanguageModel): void {
    this.model = model;
    this.floats.set(model.weights, this.at.weights);
    this.tree = new PrefixTree(this.capacity);
    this.outputOf = new Int32Array(this.capacity);
    this.outputs = 0;
  }

  private setJobs(jobs: Paths['unread']): number {
    for (let job = 0; job < jobs.length; job++) {
      this.ints[this.at.jobs + 2 * job] = jobs[job][0];
      this.ints[this.at.jobs + 2 * job + 1] = jobs[job][1];
    }
    return jobs.length;
  }
}

let workspace: Workspace | undefined;

export const cpuDecoder: Decoder = {
  together: TOGETHER,
  async write(model, requests, temperature) {
    if (workspace?.key !== shapeKey(model)) workspace = new Workspace(model);
    return workspace.write(model, requests, temperature);
  },
};
