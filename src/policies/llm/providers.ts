export interface Provider {
  title: string;
  /** The usual address. Empty when there is none. */
  baseUrl: string;
  /** What to try when nothing answers. */
  portHint?: string;
  protocol: 'openai' | 'anthropic';
  /** Ollama silently drops the newer field, and OpenAI's reasoning models refuse the older. */
  lengthField: 'max_tokens' | 'max_completion_tokens';
  needsKey: boolean;
  /** Where the command line looks for this provider's key. */
  keyVariable?: string;
  /** How to let a page call it. */
  corsRemedy: string;
  /** How to give its model more room. */
  contextRemedy: string;
  /** It shortens a dialogue that does not fit, and reports no error. */
  dropsMessages?: boolean;
}

const LOCAL = { protocol: 'openai', lengthField: 'max_tokens', needsKey: false } as const;

const HOSTED = {
  ...LOCAL,
  needsKey: true,
  corsRemedy: 'Check the key, since a refusal can arrive without CORS headers, or use the command line.',
  contextRemedy: 'Choose a model with a longer context',
} as const;

export const PROVIDERS = {
  ollama: {
    ...LOCAL,
    title: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    corsRemedy: "Restart Ollama with OLLAMA_ORIGINS set to this page's origin.",
    contextRemedy: 'Restart Ollama with a larger OLLAMA_CONTEXT_LENGTH',
    dropsMessages: true,
  },
  'llama-cpp': {
    ...LOCAL,
    title: 'llama.cpp',
    baseUrl: 'http://localhost:9931/v1',
    portHint: 'llama-server listens on port 9931, and older builds on 8080.',
    keyVariable: 'LLAMA_API_KEY',
    corsRemedy: "Restart llama-server with this page's origin in --cors-origins.",
    contextRemedy: 'Restart llama-server with a larger --ctx-size',
  },
  vllm: {
    ...LOCAL,
    title: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    keyVariable: 'VLLM_API_KEY',
    corsRemedy: "Restart vLLM with this page's origin in --allowed-origins.",
    contextRemedy: 'Restart vLLM with a larger --max-model-len',
  },
  'lm-studio': {
    ...LOCAL,
    title: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    corsRemedy: 'Turn on Enable CORS in LM Studio, or run "lms server start --cors".',
    contextRemedy: 'Reload the model with a larger context length',
  },
  openai: {
    ...HOSTED,
    title: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    lengthField: 'max_completion_tokens',
    keyVariable: 'OPENAI_API_KEY',
  },
  openrouter: {
    ...HOSTED,
    title: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
  },
  gemini: {
    ...HOSTED,
    title: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
  },
  anthropic: {
    ...HOSTED,
    title: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    protocol: 'anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
  },
  'openai-compatible': {
    ...LOCAL,
    title: 'OpenAI-compatible',
    baseUrl: '',
    corsRemedy:
      "Allow this page's origin and the Authorization and Content-Type headers on the server, or use the command line.",
    contextRemedy: 'Give the model a longer context',
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;
