/**
 * The decoder for WebGPU. A turn of all its requests takes one dispatch a layer to read the prompts, one to write, and
 * one readback. It works on tfjs's device but beside its kernels, which can write to only one buffer.
 */
import * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { range } from '../../../core/math';
import { workgroupGrid } from '../../tensors/kernel';
import { resident } from '../../tensors/resident';
import { ANGLES, type LanguageModel } from '../model';
import { END } from '../tokenizer';
import { cacheRows, shapeKey, type Decoder, type Reply, type Request } from './decoder';
import { PrefixTree, type Paths } from './prefixTree';
import { decoderShader, JOB_FIELDS } from './shader';

/** The cache for these stays within the 128 MB that every adapter allows a buffer. */
const TOGETHER = 256;
const FLOAT = 4;
/** The largest float32 below 1. */
const ALMOST_ONE = 1 - 2 ** -24;

type Job = Record<(typeof JOB_FIELDS)[number], number>;

/** What the device holds for models of one shape, and has cached of the latest. */
class Workspace {
  private readonly pipeline: GPUComputePipeline;
  private readonly held: Record<'weights' | 'angles' | 'cache', GPUBuffer>;
  private weights?: Float32Array;
  private tree!: PrefixTree;

  constructor(
    readonly backend: WebGPUBackend,
    readonly key: string,
    model: LanguageModel,
  ) {
    const { device } = backend;
    const module = device.createShaderModule({ code: decoderShader(model) });
    this.pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint: 'main' } });
    this.held = {
      weights: this.storage(model.weights.length),
      angles: this.upload(ANGLES),
      cache: this.storage(cacheRows(model, TOGETHER) * model.layers * 2 * model.width),
    };
  }

  async write(model: LanguageModel, requests: Request[], temperature: number): Promise<Reply[]> {
    if (model.weights !== this.weights || !this.tree.hasRoomFor(requests)) this.empty(model);
    const { tree } = this;
    const [words, end] = [model.words.length, model.words.indexOf(END)];
    const paths = tree.locate(requests, model.context);

    // What a turn will write is not known yet, so it gets rows of its own, and the numbers that it may need.
    const draws = new Float32Array(paths.rows.length + 1).fill(temperature, -1);
    let size = 0;
    const allot = (length: number): number => (size += length) - length;
    const turns = requests.map(({ tokens, most, rng, withLogits, withHidden }, index): Job => {
      const [start, position] = [paths.starts[index], tokens.length - 1];
      for (const ahead of range(Math.max(1, most))) paths.rows[start + position + ahead] = tree.reserve();
      for (const ahead of range(most))
        draws[start + position + ahead + 1] = Math.min(rng.peek(ahead), ALMOST_ONE);
      return {
        ...{ start, position, most, depth: model.layers, tokensAt: allot(2 * most) },
        logitsAt: withLogits ? allot(most * words) : -1,
        hiddenAt: withHidden ? allot(model.width) : -1,
      };
    });
    const prompts = range(model.layers).map((depth) =>
      paths.unread.map(([start, position]): Job => ({ ...turns[0], start, position, depth })),
    );
    const output = await this.run([...prompts, turns], paths, draws, size);

    return turns.map(({ start, position, most, tokensAt, logitsAt, hiddenAt }, index) => {
      const reply: Reply = { tokens: [], logProbs: [], logits: logitsAt < 0 ? undefined : [] };
      if (hiddenAt >= 0) reply.hidden = output.subarray(hiddenAt, hiddenAt + model.width);
      for (let written = 0; written < most && reply.tokens.at(-1) !== end; written++) {
        const fed = position + written;
        tree.visit(paths, start, fed, paths.rows[start + fed]);
        reply.tokens.push((paths.tokens[start + fed + 1] = output[tokensAt + 2 * written]));
        reply.logProbs.push(output[tokensAt + 2 * written + 1]);
        reply.logits?.push(output.subarray(logitsAt + written * words, logitsAt + (written + 1) * words));
        requests[index].rng.next();
      }
      return reply;
    });
  }

  dispose(): void {
    for (const buffer of Object.values(this.held)) buffer.destroy();
  }

  /** The weights come from the optimiser's own tensor, so they never leave the device. */
  private empty(model: LanguageModel): void {
    const { device } = this.backend;
    this.tree = new PrefixTree(cacheRows(model, TOGETHER));
    this.weights = model.weights;
    tf.tidy(() => {
      const weights = resident(model.weights);
      this.backend.uploadToGPU(weights.dataId);
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(
        weights.dataToGPU().buffer!,
        0,
        this.held.weights,
        0,
        model.weights.byteLength,
      );
      device.queue.submit([encoder.finish()]);
    });
  }

  /** One dispatch for each stage that has any jobs, and then the readback. */
  private async run(stages: Job[][], paths: Paths, draws: Float32Array, size: number): Promise<Float32Array> {
    const { device } = this.backend;
    const { weights, angles, cache } = this.held;
    const inputs = [paths.rows, paths.tokens, draws].map((values) => this.upload(values));
    const output = this.storage(size);
    const readback = device.createBuffer({
      size: output.size,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const temporary = [...inputs, output, readback];

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.pipeline);
    for (const stage of stages.filter(({ length }) => length > 0)) {
      const jobs = this.upload(
        Int32Array.from(stage.flatMap((job) => JOB_FIELDS.map((field) => job[field]))),
      );
      temporary.push(jobs);
      const entries = [weights, angles, ...inputs, jobs, cache, output].map((buffer, binding) => ({
        binding,
        resource: { buffer },
      }));
      pass.setBindGroup(0, device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(0), entries }));
      pass.dispatchWorkgroups(...workgroupGrid(stage.length));
    }
    pass.end();
    encoder.copyBufferToBuffer(output, 0, readback, 0, output.size);
    device.queue.submit([encoder.finish()]);
    try {
      await readback.mapAsync(GPUMapMode.READ);
      return new Float32Array(readback.getMappedRange()).slice();
    } finally {
      for (const buffer of temporary) buffer.destroy();
    }
  }

  private storage(length: number): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.backend.device.createBuffer({ size: FLOAT * length, usage });
  }

  private upload(values: Float32Array | Int32Array): GPUBuffer {
    const buffer = this.storage(values.length);
    this.backend.device.queue.writeBuffer(buffer, 0, values as Float32Array<ArrayBuffer>);
    return buffer;
  }
}

let workspace: Workspace | undefined;

export const gpuDecoder: Decoder = {
  together: TOGETHER,
  write(model, requests, temperature) {
    const [backend, key] = [tf.backend() as WebGPUBackend, shapeKey(model)];
    if (workspace?.backend !== backend || workspace.key !== key) {
      workspace?.dispose();
      workspace = new Workspace(backend, key, model);
    }
    return workspace.write(model, requests, temperature);
  },
};
