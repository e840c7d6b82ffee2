/** The flags that say which model plays, and what it may spend. */
import { Option, type Command } from 'commander';
import * as z from 'zod';
import { InputError, messageOf } from '../core/errors';
import { describeSetting } from '../core/settings';
import { readJob, type Job } from '../policies/llm/job';
import { originOf, type Connection } from '../policies/llm/connection';
import { limitOptions, type Limits } from '../policies/llm/limits';
import { DEFAULT_PROMPTS, type Prompting, type Prompts } from '../policies/llm/prompts';
import { PROVIDERS, type Provider, type ProviderName } from '../policies/llm/providers';
import { readText } from './files';
import { settingOption } from './options';

export const KEY_VARIABLE = 'CREDIT_LAB_API_KEY';
const JUDGE_KEY_VARIABLE = 'CREDIT_LAB_JUDGE_API_KEY';
const PROVIDER_NAMES = Object.keys(PROVIDERS);

export const KEY_HELP = `
The key comes from ${KEY_VARIABLE}, or else from the provider's own variable:
${Object.values<Provider>(PROVIDERS)
  .flatMap(({ keyVariable }) => keyVariable ?? [])
  .join(', ')}.
A judge on another server reads ${JUDGE_KEY_VARIABLE} first.`;

export interface JobFlags extends Partial<Limits> {
  provider: ProviderName;
  model: string;
  baseUrl?: string;
  judgeProvider?: ProviderName;
  judgeModel?: string;
  judgeBaseUrl?: string;
  prompts?: string;
  temperature?: string;
}

export function addJobOptions(command: Command, areRequired = true): Command {
  command
    .addOption(
      new Option('--provider <name>', 'the kind of server')
        .choices(PROVIDER_NAMES)
        .makeOptionMandatory(areRequired),
    )
    .addOption(new Option('--model <name>', 'the model that plays').makeOptionMandatory(areRequired))
    .option('--base-url <url>', "the server's address, if not the provider's usual one")
    .option('--temperature <t>', "the sampling temperature, if not the server's own")
    .option('--prompts <file>', 'a JSON object with any of the prompts "solve", "note" and "update"')
    .option('--judge-model <name>', 'a model that judges SituationPuzzles')
    .addOption(new Option('--judge-provider <name>', "if not the player's").choices(PROVIDER_NAMES))
    .option('--judge-base-url <url>', "if not the player's");
  for (const [name, schema] of Object.entries(limitOptions.shape))
    command.addOption(settingOption(name, schema).default(describeSetting(schema)!.initial || undefined));
  return command;
}

function connectionOf(
  provider: ProviderName,
  model: string,
  address: string | undefined,
  variable: string,
): Connection {
  const { baseUrl, keyVariable, needsKey }: Provider = PROVIDERS[provider];
  const key = process.env[variable] || (keyVariable && process.env[keyVariable]) || '';
  if (needsKey && !key && address === undefined)
    throw new InputError(`Set ${keyVariable} or ${variable} to the API key.`);
  return { provider, model, baseUrl: address ?? baseUrl, key };
}

/** The player's key goes to the judge only when both are on one server. */
function judgeOf(
  policy: Connection,
  { judgeProvider, judgeModel, judgeBaseUrl }: JobFlags,
): Connection | undefined {
  if (judgeModel === undefined) {
    if (judgeProvider || judgeBaseUrl) throw new InputError('Name the judge with --judge-model.');
    return undefined;
  }
  const provider = judgeProvider ?? policy.provider;
  const baseUrl = judgeBaseUrl ?? (provider === policy.provider ? policy.baseUrl : undefined);
  return baseUrl !== undefined && originOf(baseUrl) === originOf(policy.baseUrl)
    ? { ...policy, provider, baseUrl, model: judgeModel }
    : connectionOf(provider, judgeModel, baseUrl, JUDGE_KEY_VARIABLE);
}

const promptsFile = z.strictObject({ solve: z.string(), note: z.string(), update: z.string() }).partial();

async function loadPrompts(path: string): Promise<Partial<Prompts>> {
  const text = await readText(path);
  try {
    return promptsFile.parse(JSON.parse(text));
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? 'It may hold only the texts "solve", "note" and "update".'
        : messageOf(error);
    throw new InputError(`Cannot read prompts from ${path}. ${cause}`);
  }
}

/** `recorded` is a run's own, which holds wherever no flag replaces it. */
export async function readJobFlags(flags: JobFlags, recorded?: Prompting): Promise<Job> {
  const policy = connectionOf(flags.provider, flags.model, flags.baseUrl, KEY_VARIABLE);
  return readJob({
    policy,
    judge: judgeOf(policy, flags),
    prompts: {
      ...DEFAULT_PROMPTS,
      ...(flags.prompts ? await loadPrompts(flags.prompts) : recorded?.prompts),
    },
    limits: z.object(limitOptions.shape).parse(flags),
    temperature: flags.temperature === undefined ? recorded?.temperature : Number(flags.temperature),
  });
}
