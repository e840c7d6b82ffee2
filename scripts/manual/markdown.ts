/** What the checks of the manual read from a page of Markdown. */

const FENCED = /^ *```(\w*)\n([^]*?)^ *```$/gm;

export function codeBlocks(page: string): { language: string; code: string }[] {
  return [...page.matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
}

const PROGRAM = /credit-lab(-env)?|npm|npx|node|pip|uv|python3?|bash|git|ssh|curl|apt-get|[\w-]+-server/;
/** Any variables, then a program or a script's path, then at least one argument. */
const WHOLE_COMMAND = new RegExp(
  `^([A-Z_]+=\\S+ )*(${PROGRAM.source}|(scripts|bench|python|\\.ci)/\\S+) \\S`,
);

function shellLines(code: string): string[] {
  const lines = code.replace(/ \\\n\s*/g, ' ').split('\n');
  return lines.map((line) => line.replace(/(^|\s)#.*/, '').trim()).filter(Boolean);
}

/** Each line of its `sh` blocks, and each piece of inline code that is a whole command, in their order. */
export function commandsOf(page: string): string[] {
  const pieces = page.matchAll(new RegExp(`${FENCED.source}|\`([^\`\\n]+)\``, 'gm'));
  return [...pieces].flatMap(([, language, code, inline]) => {
    if (inline) return WHOLE_COMMAND.test(inline) ? [inline] : [];
    return language === 'sh' ? shellLines(code) : [];
  });
}

export function linksOf(page: string): string[] {
  return [...page.replace(FENCED, '').matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, target]) => target);
}

/** As GitHub makes them from the headings. */
export function anchorsOf(page: string): string[] {
  return [...page.replace(FENCED, '').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}
