import { proxy } from 'comlink';
import { DeviceLost, isError, LoadFailed, messageOf, WorkerDied } from '../core/errors';
import type { Backend } from '../training/backendNames';
import type { Setup } from '../rollouts/spec';
import type { Calls } from '../core/calls';
import type { Connection } from './connection';
import { openWorker } from './open';
import type * as LearnerRole from './roles/learner';
import type { Checkpoint } from '../training/checkpoint';
import type { Progress } from '../training/run';

export type Learner = Calls<typeof LearnerRole>;

export interface TrainerOptions {
  backend: Backend['name'];
  /** If it cannot start, wasm takes its place. */
  mayFallBack?: boolean;
  /** Rollout workers. With 0, the learner plays too. */
  workers: number;
  onBackend?(backend: Backend): void;
  onNotice?(notice: string): void;
}

/** The page's handle on a learner worker. It runs one job at a time, and outlives a GPU that is lost or fails. */
export class Trainer {
  private connection?: Connection<typeof LearnerRole>;
  private loaded?: Setup;
  /** The checkpoint that the learner's weights are at, if the page has it. */
  private held?: Checkpoint;
  private queue: Promise<unknown> = Promise.resolve();
  private devicesLost = 0;
  private closed = false;

  constructor(readonly options: TrainerOptions) {}

  /** Runs a job with the setup loaded. A job is run again if the GPU is lost under it. */
  run<Result>(setup: Setup, job: (learner: Learner) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => this.attempt(setup, job));
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Runs a job at a checkpoint, which is sent only if the learner does not hold it already. */
  runAt<Result>(
    setup: Setup,
    checkpoint: Checkpoint,
    job: (learner: Learner) => Promise<Result>,
  ): Promise<Result> {
    return this.run(setup, async (learner) => {
      if (this.held !== checkpoint) await learner.restore(checkpoint);
      this.held = checkpoint;
      return job(learner);
    });
  }

  /** Runs the loop for a stretch. */
  advance(setup: Setup, from: Checkpoint, stretch: LearnerRole.Stretch): Promise<Progress[]> {
    return this.runAt(setup, from, async (learner) => {
      this.held = undefined;
      const done = await learner.advance(stretch);
      this.held = done.at(-1)?.checkpoint ?? from;
      return done;
    });
  }

  close(): void {
    this.closed = true;
    this.disconnect();
  }

  private async attempt<Result>(setup: Setup, job: (learner: Learner) => Promise<Result>): Promise<Result> {
    try {
      return await job(await this.learnerFor(setup));
    } catch (error) {
      if (isError(error, WorkerDied) || isError(error, LoadFailed)) this.disconnect();
      if (!isError(error, DeviceLost)) throw error;
      this.disconnect();
      this.devicesLost++;
      const { name } = await this.connect().catch(() => {
        this.devicesLost++;
        return this.connect();
      });
      const successor = name === 'webgpu' ? 'a new device' : name;
      this.options.onNotice?.(
        `${messageOf(error)} Training continues from the last checkpoint on ${successor}.`,
      );
      return this.attempt(setup, job);
    }
  }

  private async learnerFor({ config, dataset }: Setup): Promise<Learner> {
    if (!this.connection) await this.connect();
    const learner = this.connection!.api;
    if (this.loaded?.config !== config || this.loaded.dataset !== dataset) {
      this.loaded = undefined;
      await learner.load({ config, dataset });
      this.loaded = { config, dataset };
    }
    return learner;
  }

  private async connect(): Promise<Backend> {
    if (this.closed) throw new WorkerDied('The learner worker was closed.');
    const { backend: choice, mayFallBack, workers, onBackend, onNotice } = this.options;
    const givesUpOnGpu = this.devicesLost > 1;
    const onReplaced = proxy(() =>
      onNotice?.('A rollout worker died and was replaced. The results are not affected.'),
    );
    this.connection = openWorker('learner');
    try {
      const started = await this.connection.api.start(
        givesUpOnGpu ? 'wasm' : choice,
        workers,
        onReplaced,
        mayFallBack,
      );
      const backend = givesUpOnGpu ? { ...started, reason: 'The GPU failed twice.' } : started;
      onBackend?.(backend);
      return backend;
    } catch (error) {
      this.disconnect();
      throw error;
    }
  }

  private disconnect(): void {
    this.connection?.close();
    this.connection = this.loaded = this.held = undefined;
  }
}
