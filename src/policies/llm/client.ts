/** One model on one server, through the AI SDK. Budget and retries are the gateway's job. */
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, type LanguageModel, type Warning } from 'ai';
import * as z from 'zod';
import { withoutKey, type Connection } from './connection';
import { contextOverflow, emptyReply, Fault, filtered } from './faults';
import { finishOf } from './finish';
import { ForgettingWatch } from './forgetting';
import { PROVIDERS, type Provider } from './providers';
import { splitReasoning, type Message, type Reply } from './reply';
import { Transport } from './transport';

// The SDK would print its warnings on standard output. A completion carries them instead.
globalThis.AI_SDK_LOG_WARNINGS = false;

const CHARACTERS_PER_TOKEN = 4;

export interface Completion extends Reply {
  inputTokens: number;
  /** The server reported no usage, so both counts come from the text's length. */
  estimated: boolean;
  /** It ended at a token limit, not by the model's choice. */
  cut: boolean;
  /** It was paid for, but must not be scored. */
  fault?: Fault;
  /** Where the request was not sent as asked, or the reply is in doubt. */
  warnings: string[];
}

export interface Sampling {
  replyTokens: number;
  /** Left to the server unless given, as some models refuse it. */
  temperature?: number;
}

const modelList = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

const estimate = (content: string): number => Math.ceil(content.length / CHARACTERS_PER_TOKEN);

function describeWarning(warning: Warning): string {
  if (warning.type === 'other') return warning.message;
  const details = warning.details?.replace(/\.$/, '') ?? 'the model does not support it';
  return `The setting “${warning.feature}” was not sent as given: ${details}.`;
}

export class Client {
  lengthField: Provider['lengthField'];
  private readonly transport: Transport;
  private readonly model: LanguageModel;
  private readonly forgetting?: ForgettingWatch;

  constructor(readonly connection: Connection) {
    const { protocol, lengthField, dropsMessages }: Provider = PROVIDERS[connection.provider];
    this.lengthField = lengthField;
    this.forgetting = dropsMessages ? new ForgettingWatch() : undefined;
    this.transport = new Transport(connection);
    const settings = {
      baseURL: connection.baseUrl,
      // The transport adds the real key, so that no error of the SDK's can hold it.
      apiKey: 'withheld',
      fetch: async (url: unknown, init: RequestInit = {}) =>
        new Response(await this.transport.send(String(url), init)),
    };
    const provider =
      protocol === 'anthropic'
        ? createAnthropic(settings)
        : createOpenAICompatible({
            ...settings,
            name: 'remote',
            transformRequestBody: ({ max_tokens, ...body }) => ({ ...body, [this.lengthField]: max_tokens }),
          });
    this.model = provider(connection.model);
  }

  async listModels(signal: AbortSignal): Promise<string[]> {
    const { baseUrl, provider, key } = this.connection;
    const query = PROVIDERS[provider].protocol === 'anthropic' ? '?limit=1000' : '';
    const body = await this.transport.send(`${baseUrl}/models${query}`, { signal });
    const { data: list } = modelList.safeParse(JSON.parse(body));
    if (!list) throw new Fault('address', `${baseUrl} gave no list of models. Type the model's name.`);
    return [...new Set(list.data?.map(({ id }) => withoutKey(id, key)))].sort();
  }

  async complete(dialogue: Message[], sampling: Sampling, signal: AbortSignal): Promise<Completion> {
    const { baseUrl, key, provider } = this.connection;
    const estimatedInput = estimate(dialogue.map(({ content }) => content).join('\n'));
    const result = await generateText({
      model: this.model,
      system: dialogue.find(({ role }) => role === 'system')?.content || undefined,
      messages: dialogue.filter(({ role }) => role !== 'system'),
      maxOutputTokens: sampling.replyTokens,
      temperature: sampling.temperature,
      maxRetries: 0,
      abortSignal: signal,
    }).catch((error) => {
      signal.throwIfAborted();
      if (error instanceof Fault && error.kind === 'cut-reply') return undefined;
      if (error instanceof Fault) throw error;
      throw new Fault(
        'server',
        `The answer from ${baseUrl} is not a chat reply. Check the provider and the address.`,
      );
    });
    // The server reported a cut reply as an error, with neither its text nor its counts.
    if (!result)
      return {
        text: '',
        tokens: sampling.replyTokens,
        inputTokens: estimatedInput,
        estimated: true,
        cut: true,
        warnings: [],
      };

    const { text, thoughts } = splitReasoning(withoutKey(result.text, key));
    const reasoning = [withoutKey(result.reasoningText ?? '', key), ...thoughts].join('\n').trim();
    const { inputTokens, outputTokens, raw } = result.usage;
    // Gemini leaves reasoning out of the output count, but not out of the total.
    const reported = Math.max(outputTokens ?? 0, Number(raw?.total_tokens ?? 0) - (inputTokens ?? 0));
    const reason = withoutKey(result.rawFinishReason ?? '', key);
    const warnings = (result.warnings ?? []).map((warning) => withoutKey(describeWarning(warning), key));
    if (!finishOf(reason))
      warnings.push(
        `The server gave the unknown finish reason “${reason}”. Such replies are scored as whole ones.`,
      );
    const forgotten = inputTokens ? this.forgetting?.check(dialogue, inputTokens) : undefined;
    const overflow = forgotten ? contextOverflow(provider, forgotten) : undefined;
    // A model that chooses to say nothing still writes its end token, or gets a finish reason.
    const empty = reason || reported || text || reasoning ? undefined : emptyReply();
    return {
      text,
      reasoning: reasoning || undefined,
      tokens: inputTokens ? reported : estimate(text + reasoning),
      inputTokens: inputTokens || estimatedInput,
      estimated: !inputTokens,
      cut: finishOf(reason) === 'cut',
      fault: result.finishReason === 'content-filter' ? filtered(reason) : (empty ?? overflow),
      warnings,
    };
  }
}
