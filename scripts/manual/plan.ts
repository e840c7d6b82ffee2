/** How each command of the manual is run. The first way that matches counts, and a command with none fails a test. */

export interface Way {
  matches: RegExp;
  /** The command as it is run, if not as it is written. `scratch.ts` sets the variables of the stand-ins. */
  adapt?(command: string): string;
  /** It keeps running. The page goes on once it has printed its address, or for a tunnel has stayed open. */
  serves?: 'page' | 'api' | 'tunnel';
  /** The exit status that it should have, if not 0. */
  status?: number;
  /** It takes minutes or downloads much, so it runs only with `--long`. */
  isLong?: boolean;
  /** The variable that names what only the user can supply. */
  needs?: string;
  /** The opt-in script that runs it: in place of this one, or on the real server if it also has `adapt`. */
  script?: string;
}

const onFreePort = (command: string): string => `${command} --port 0`;

function onChatStandIn(command: string): string {
  const judge = command.includes('--judge-model') ? ' --judge-base-url "$CHAT_URL"' : '';
  return `${command} --base-url "$CHAT_URL"${judge}`;
}

function onTinkerStandIn(command: string): string {
  const rest = command.replace(/ --(model|base-url) \S+/g, '');
  return `${rest} --model "$TINKER_MODEL" --base-url "$TINKER_URL"`;
}

const WAYS: Way[] = [
  { matches: /^credit-lab \w+ --help$/ },
  {
    matches: /^credit-lab serve --model /,
    adapt: (command) => onFreePort(onTinkerStandIn(command)),
    serves: 'page',
  },
  { matches: /^(credit-lab view |npm run -s lab --$)/, adapt: onFreePort, serves: 'page' },
  { matches: /^npm start$/, adapt: (command) => onFreePort(`${command} --`), serves: 'page' },
  { matches: /^credit-lab train .*--model /, adapt: onTinkerStandIn, script: 'scripts/pretrained/learns.ts' },

  // A real OpenEnv server, which needs PYTHON=python3.11.
  { matches: /^pip install .*openenv/, isLong: true },
  { matches: /^credit-lab-env /, isLong: true, serves: 'api' },
  { matches: /^credit-lab rollout --env ws:/, isLong: true, adapt: onChatStandIn },

  { matches: /^credit-lab (rollout|truth) .*--provider /, adapt: onChatStandIn },
  // The sample log has a problem.
  { matches: /^credit-lab inspect .*--fail-on problem/, status: 2 },
  { matches: /^credit-lab (presets|train|eval|compare|truth|check|inspect)\b/ },
  { matches: /^npx tsx (examples\/lab|scripts\/build-wordnet)\.ts/ },
  { matches: /^(VERBOSE=1 )?npx vitest run test\// },
  { matches: /^npm (pack|run (build|build:kernels|record|experiments:docs))$/ },
  { matches: /^npm link$/, adapt: (command) => `${command} && "$npm_config_prefix/bin/credit-lab" presets` },
  { matches: /^pip install (uv|\.\/python|"git\+\$REPOSITORY#\S+")$/ },

  // Benchmarks, experiments, pre-training and the other suites, which are opt-in scripts in their own right.
  { matches: /^npm run (-s )?(bench|experiments|pretrain)( --|$)/, isLong: true },
  { matches: /^(npm run build && )?npx tsx (bench\/|scripts\/(planted|diagnosis))/, isLong: true },
  {
    matches: /^(npm test|npm run (lint|test:(install|webgpu|browsers))|python\/check|bash \.ci\/run)$/,
    isLong: true,
  },
  { matches: /^scripts\/writers\/run /, isLong: true },
  { matches: /^npm run test:manual$/, script: 'scripts/manual/main.ts' },

  { matches: /^npm run test:samples$/, needs: 'SAMPLES' },
  {
    matches: /^LLM_URL=.* npm run test:llm$/,
    isLong: true,
    adapt: (command) => command.replace(/=\S+/, '="$CHAT_URL"'),
  },
  {
    matches: /^ssh -N -L /,
    needs: 'REMOTE',
    adapt: (command) =>
      command.replace('ssh', 'ssh -o BatchMode=yes -o ConnectTimeout=3 -o ExitOnForwardFailure=yes'),
    serves: 'tunnel',
  },
  {
    matches: /^uv run .* skyrl\.tinker\.api /,
    needs: 'SKYRL_CHECKOUT',
    adapt: (command) => `cd "$SKYRL_CHECKOUT" && ${command}`,
    serves: 'api',
  },
];

export const wayOf = (command: string): Way | undefined => WAYS.find(({ matches }) => matches.test(command));
