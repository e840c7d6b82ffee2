/** The flags that name a pretrained model and its server. */
import type { Command } from 'commander';
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { readAddress } from '../../policies/llm/connection';
import { adapterOptions, type AdapterOptions } from '../../policies/tinker/options';
import { flagOf, settingOption, wholeNumber } from '../options';
import type { Server } from './bridge';
import { startSkyRl } from './skyrl';

export interface ServerFlags extends Partial<AdapterOptions> {
  model?: string;
  baseUrl?: string;
  timeout?: number;
}

const USUAL_TIMEOUT = 1800;

export function addServerOptions(command: Command, options = z.keyof(adapterOptions).options): Command {
  command
    .optionsGroup('A pretrained model, through the Tinker API:')
    .option('--model <name>', 'the model whose LoRA adapter is trained')
    .option('--base-url <url>', 'its Tinker server; without this, SkyRL is started on this computer')
    .option(
      '--timeout <seconds>',
      `how long the server may give no result; by default ${USUAL_TIMEOUT}`,
      wholeNumber(1, 86_400),
    );
  for (const name of options) command.addOption(settingOption(name, adapterOptions.shape[name]));
  return command;
}

/** Refuses a flag that would do nothing without a model. */
export function refuseWithoutModel(flags: ServerFlags & { adapter?: string }): void {
  const names = ['baseUrl', 'timeout', 'adapter', ...z.keyof(adapterOptions).options] as const;
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new InputError(`${flagOf(given)} is for a pretrained model. Name one with --model.`);
}

/** The server that the flags name, or else one that is started here and ends with the command. */
export async function serverOf(
  model: string,
  rank: number,
  flags: ServerFlags,
): Promise<Server & Disposable> {
  const { baseUrl, timeout = USUAL_TIMEOUT } = flags;
  if (model.trim() === '')
    throw new InputError('--model must name a model, such as HuggingFaceTB/SmolLM2-135M-Instruct.');
  if (baseUrl === undefined) return { model, timeout, ...(await startSkyRl(model, rank)) };
  // The SDK adds /api/v1 itself.
  return {
    model,
    timeout,
    baseUrl: readAddress(baseUrl).replace(/(\/api)?\/v1$/, ''),
    [Symbol.dispose]() {},
  };
}
