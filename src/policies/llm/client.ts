/** One model on one server, through the AI SDK. Budget and retries are the gateway's job. */
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, type LanguageModel } from 'ai';
import * as z from 'zod';
import { withoutKey, type Connection } from './connection';
import { Fault } from './faults';
import { PROVIDERS, type Provider } from './providers';
import { splitReasoning, type Message, type Reply } from './reply';
import { Transport } from './transport';

// The SDK would print its warnings on standard output.
globalThis.AI_SDK_LOG_WARNINGS = false;

const CHARACTERS_PER_TOKEN = 4;

export interface Completion extends Reply {
  inputTokens: number;
  /** The server reported no usage, so both counts come from the text's length. */
  estimated: boolean;
  /** It ended at a token limit, not by the model's choice. */
  cut: boolean;
}

export interface Sampling {
  replyTokens: number;
  /** Left to the server unless given, as some models refuse it. */
  temperature?: number;
}

const modelList = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

export class Client {
  lengthField: Provider['lengthField'];
  private readonly transport: Transport;
  private readonly model: LanguageModel;

  constructor(readonly connection: Connection) {
    const { protocol, lengthField } = PROVIDERS[connection.provider];
    this.lengthField = lengthField;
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
    const { baseUrl, key } = this.connection;
    const result = await generateText({
      model: this.model,
      system: dialogue.find(({ role }) => role === 'system')?.content,
      messages: dialogue.filter(({ role }) => role !== 'system'),
      maxOutputTokens: sampling.replyTokens,
      temperature: sampling.temperature,
      maxRetries: 0,
      abortSignal: signal,
    }).catch((error) => {
      signal.throwIfAborted();
      if (error instanceof Fault) throw error;
      throw new Fault(
        'server',
        `The answer from ${baseUrl} is not a chat reply. Check the provider and the address.`,
      );
    });
    if (result.finishReason === 'content-filter')
      throw new Fault(
        'refused',
        "The provider's content filter withheld a reply. Resume, or choose another model.",
      );

    const { text, thoughts } = splitReasoning(withoutKey(result.text, key));
    const reasoning = [withoutKey(result.reasoningText ?? '', key), ...thoughts].join('\n').trim();
    const estimate = (content: string): number => Math.ceil(content.length / CHARACTERS_PER_TOKEN);
    const { inputTokens, outputTokens, raw } = result.usage;
    // Gemini leaves reasoning out of the output count, but not out of the total.
    const reported = Math.max(outputTokens ?? 0, Number(raw?.total_tokens ?? 0) - (inputTokens ?? 0));
    return {
      text,
      reasoning: reasoning || undefined,
      tokens: inputTokens ? reported : estimate(text + reasoning),
      inputTokens: inputTokens || estimate(dialogue.map(({ content }) => content).join('\n')),
      estimated: !inputTokens,
      cut: result.finishReason === 'length',
    };
  }
}
