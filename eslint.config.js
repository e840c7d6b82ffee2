import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

const ENGINE = ['core', 'envs', 'algorithms', 'policies'];
const LAB = [...ENGINE, 'rollouts', 'training', 'experiments', 'logs'];

/** The layers each layer may import. */
const ARROWS = {
  core: [],
  envs: ['core'],
  algorithms: ['core'],
  policies: ['core', 'envs'],
  rollouts: [...ENGINE, 'training'],
  training: [...ENGINE, 'rollouts'],
  experiments: [...ENGINE, 'rollouts', 'training', 'logs'],
  logs: [...ENGINE, 'rollouts', 'training'],
  workers: LAB,
  cli: [...LAB, 'library'],
  library: LAB,
  ui: [...LAB, 'workers'],
};
const BROWSER_LAYERS = ['ui', 'workers'];

const PAGES = ['papers', 'lab', 'inspect', 'compare', 'bench', 'lessons', 'claims'];

function layerPatterns(layer) {
  const allowed = ARROWS[layer];
  const forbidden = Object.keys(ARROWS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `${layer} may import only: ${allowed.join(', ') || 'libraries'}.`,
    },
  ];
  if (layer === 'rollouts')
    patterns.push({
      regex: '^\\.\\./training/(?!config/|registry$)',
      message: 'Of training, rollouts may import only the config and the registry.',
    });
  if (layer === 'ui') patterns.push({ regex: '^@tensorflow/', message: 'tfjs runs in workers only.' });
  return patterns;
}

function layerRules(layer) {
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: layerPatterns(layer) }],
      'no-restricted-globals': BROWSER_LAYERS.includes(layer) ? 'off' : ['error', 'window', 'document'],
    },
  };
}

/** Bars these files from the paths that `regex` matches, in `import()` too. */
function pageRules(files, regex, ignores = []) {
  const message = 'Only shell/App.tsx imports a page. Move what is shared to components/ or shell/.';
  const selector = `ImportExpression > Literal[value=/${regex.replaceAll('/', '\\x2F')}/]`;
  return {
    files: [files],
    ignores,
    rules: {
      'no-restricted-imports': ['error', { patterns: [...layerPatterns('ui'), { regex, message }] }],
      'no-restricted-syntax': ['error', { selector, message }],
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
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': ['error', { additionalHooks: 'useAnswer' }],
    },
  },
  Object.keys(ARROWS).map(layerRules),
  pageRules('src/ui/**', '/pages/', ['src/ui/shell/App.tsx']),
  PAGES.map((page) =>
    pageRules(
      `src/ui/pages/${page}/**`,
      `^(\\.\\./)+(pages/)?(${PAGES.filter((other) => other !== page).join('|')})/`,
    ),
  ),
);
