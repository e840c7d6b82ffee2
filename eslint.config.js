import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

const ENGINE = ['core', 'envs', 'algorithms', 'policies'];
const LAB = [...ENGINE, 'rollouts', 'training', 'play', 'experiments', 'logs'];

/** The layers each layer may import. */
const ARROWS = {
  core: [],
  envs: ['core'],
  algorithms: ['core'],
  policies: ['core', 'envs'],
  rollouts: [...ENGINE, 'training'],
  training: [...ENGINE, 'rollouts'],
  play: [...ENGINE, 'rollouts', 'training'],
  experiments: [...ENGINE, 'rollouts', 'training', 'logs'],
  logs: [...ENGINE, 'rollouts', 'training'],
  workers: LAB,
  cli: LAB,
  library: LAB,
  ui: [...LAB, 'workers'],
};
const BROWSER_LAYERS = ['ui', 'workers'];

function layerRules([layer, allowed]) {
  const forbidden = Object.keys(ARROWS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `${layer} may import only: ${allowed.join(', ') || 'libraries'}.`,
    },
  ];
  if (layer === 'ui') patterns.push({ regex: '^@tensorflow/', message: 'tfjs runs in workers only.' });
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': BROWSER_LAYERS.includes(layer) ? 'off' : ['error', 'window', 'document'],
    },
  };
}

export default tseslint.config(
  { ignores: ['dist', '.cache', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.js', '**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/ui/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  Object.entries(ARROWS).map(layerRules),
);
