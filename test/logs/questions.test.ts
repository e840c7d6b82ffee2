import { describe, expect, test } from 'vitest';
import { QUESTION_LIMITS, questionSetSchema } from '../../src/envs/search/questionSet';
import { MissingCorpusError, readQuestionFiles } from '../../src/logs/read/questions';

const lines = (...records) =>
  records.map((record) => (typeof record === 'string' ? record : JSON.stringify(record))).join('\n');
const file = (text, name = 'questions.jsonl') => new File([text], name);
const corpus = file(lines({ title: 'Io', text: 'A moon of Jupiter.' }), 'corpus.jsonl');
const read = (...records) => readQuestionFiles([file(lines(...records)), corpus]);
const namesOf = ({ content }) => content.questions.map(({ answers }) => answers.map(({ names }) => names));
const ask = (question, more = {}) => ({ question, answers: ['Io'], ...more });

describe('formats', () => {
  test('our own: questions, aliases, and passages inside or beside them', async () => {
    const { content, warnings } = await readQuestionFiles([
      file(
        lines(
          {
            question: ' Moons? ',
            answers: ['Io', ['Europa', 'Jupiter II']],
            passages: [{ text: 'Io glows.' }],
          },
          { question: 'Years?', answers: [1610], split: 'Test' },
          { title: 'Europa', text: 'An icy moon.' },
        ),
      ),
    ]);
    expect(content).toEqual({
      questions: [
        { text: 'Moons?', answers: [{ names: ['Io'] }, { names: ['Europa', 'Jupiter II'] }], split: 'train' },
        { text: 'Years?', answers: [{ names: ['1610'] }], split: 'test' },
      ],
      passages: [
        { title: '', text: 'Io glows.' },
        { title: 'Europa', text: 'An icy moon.' },
      ],
    });
    expect(warnings).toEqual([]);
    expect(questionSetSchema.parse(content)).toEqual(content);
  });

  test("QAMPARI: each distinct proof is a passage, titled by its page's address", async () => {
    const proof = (proof_text, page) => ({
      proof_text,
      found_in_url: `https://en.wikipedia.org/wiki/${page}`,
    });
    const shared = proof(' two moons. ', 'Moons_of_Mars');
    const answer_list = [
      { answer_text: 'Phobos', aliases: ['Mars I', 'Phobos'], proof: [shared, proof('a', 'Caf%C3%A9')] },
      { answer_text: 'Deimos', aliases: [], proof: [shared, proof('b', '100%_Love'), proof(' ', 'Blank')] },
    ];
    const loaded = await readQuestionFiles([file(lines({ question_text: 'Moons of Mars?', answer_list }))]);
    expect(namesOf(loaded)).toEqual([[['Phobos', 'Mars I'], ['Deimos']]]);
    expect(loaded.content.passages).toEqual([
      { title: 'Moons of Mars', text: 'two moons.' },
      { title: 'Café', text: 'a' },
      { title: '100% Love', text: 'b' },
    ]);
  });

  const entities = (...labels) => ({ answerType: 'entity', answer: labels.map((label) => ({ label })) });
  const freebase = (EntityName) => ({ AnswerType: 'Entity', AnswerArgument: 'm.01', EntityName });
  test.each([
    ["SPADER's evaluation", lines({ question_text: 'Q', ground_truth: [['Io'], ['Europa']] })],
    ['the same, with "question"', lines({ question: 'Q', ground_truth: [['Io'], ['Europa']] })],
    ['QUEST', lines({ query: 'Q', docs: ['Io', 'Europa'], metadata: null })],
    ['Mintaka 1.0', JSON.stringify([{ question: 'Q', answer: entities('Io', 'Europa') }], null, 1)],
    ['Mintaka 1.1', JSON.stringify([{ question: 'Q', answer: entities({ en: 'Io' }, { en: 'Europa' }) }])],
    [
      'WebQSP',
      JSON.stringify({
        Questions: [
          {
            RawQuestion: 'Q',
            Parses: [
              { Answers: [freebase('Io'), freebase(null)] },
              { Answers: ['Io', 'Europa'].map(freebase) },
            ],
          },
        ],
      }),
    ],
  ])('%s asks for a corpus, and loads with one', async (_, text) => {
    await expect(readQuestionFiles([file(text, 'q.json')])).rejects.toThrow(MissingCorpusError);
    const loaded = await readQuestionFiles([file(text, 'q.json'), corpus]);
    expect(loaded.content.questions[0].text).toBe('Q');
    expect(namesOf(loaded)).toEqual([[['Io'], ['Europa']]]);
  });

  test("Pyserini's corpus lines", async () => {
    const { content } = await read(
      ask('Q'),
      { id: '1', contents: 'Titan A moon.', meta: { title: 'Titan', content: 'A moon.' } },
      { id: '2', contents: 'Rhea is icy.' },
    );
    expect(content.passages.slice(0, 2)).toEqual([
      { title: 'Titan', text: 'A moon.' },
      { title: '', text: 'Rhea is icy.' },
    ]);
  });
});

describe('the held-out questions', () => {
  const splitsOf = ({ content }) => content.questions.map(({ split }) => split).join(' ');

  test('are every fourth, and a repeat stays on its side', async () => {
    const loaded = await read(...[...'abcdefb'].map((text) => ask(text)));
    expect(splitsOf(loaded)).toBe('train test train train train test test');
  });

  test('are only those marked, once any is', async () => {
    expect(splitsOf(await read(ask('a'), ask('b'), ask('c', { split: 'test' })))).toBe('train train test');
  });

  test('cannot come from a single question, and the user is told', async () => {
    expect((await read(ask('a'))).warnings).toEqual([expect.stringMatching(/No question is held out/)]);
  });
});

describe('bad input', () => {
  test('a malformed line is reported with its number, and the rest loads', async () => {
    const { content, warnings } = await read(
      '{"question": "cut',
      ask('a'),
      '',
      { question: 'b', answers: 'Io' },
      { question: 'c', answers: [' ', []] },
      'null',
      { colour: 'red' },
      ask(' '),
      ask('d'),
    );
    expect(content.questions.map(({ text }) => text)).toEqual(['a', 'd']);
    expect(warnings).toEqual(
      [
        /line 1 of questions.jsonl: it is not valid JSON/,
        /line 4 .*answers must be a list/,
        /line 5 .*no named answers/,
        /line 6 .*not a JSON object/,
        /line 7 .*neither "question"/,
        /line 8 .*question is empty/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test('a long list of faults is cut short, with their count', async () => {
    const { warnings } = await read(ask('a'), ask('b'), ...Array(25).fill('oops'));
    expect(warnings).toHaveLength(21);
    expect(warnings.at(-1)).toBe('Skipped 5 more.');
  });

  test('a file as Windows saves it reads the same', async () => {
    const text = lines(ask('a'), ask('b'));
    const saved = await readQuestionFiles([file(`\uFEFF${text.replaceAll('\n', '\r\n\r\n')}\r\n`), corpus]);
    expect(saved).toEqual(await read(text));
  });

  test.each([
    ['', /Cannot read questions.jsonl. It is empty/],
    ['[{"question": "a",', /not valid JSON/],
    [lines({ text: 'Only a passage.' }), /no question in questions.jsonl/],
    [lines({ question: 'a', answers: [] }), /no question .* line 1 .*no named answers/],
  ])('%j is refused with its cause', async (text, message) => {
    await expect(readQuestionFiles([file(text)])).rejects.toThrow(message);
  });

  test('an oversized corpus is refused with the limit, and a huge file is not even read', async () => {
    const passages = Array.from({ length: QUESTION_LIMITS.passages }, (_, index) => `{"text":"p${index}"}`);
    await expect(read(ask('a'), passages.join('\n'))).rejects.toThrow('limit of 50,000 passages');
    const huge = { name: 'documents.jsonl', size: 899e6 };
    await expect(readQuestionFiles([huge])).rejects.toThrow('has 899 MB, and the limit is 50 MB');
  });
});

describe('a corpus from a spreadsheet', () => {
  const withCorpus = (content) =>
    readQuestionFiles([file(lines(ask('Moons?'))), file(content, 'corpus.csv')]);

  test.each([',', ';', '\t', '|'])('has headers in any case, with "%s" between them', async (separator) => {
    const { content } = await withCorpus(`Title${separator}TEXT\r\nIo${separator}A moon.\r\n`);
    expect(content.passages).toEqual([{ title: 'Io', text: 'A moon.' }]);
  });

  test('is refused with cause and remedy if it is not UTF-8', async () => {
    await expect(withCorpus(Buffer.from('title,text\nIo,Né en 1610.\n', 'latin1'))).rejects.toThrow(
      /corpus\.csv\. It is not UTF-8 text\. Save it again as UTF-8/,
    );
  });

  test('says why none of its rows was taken', async () => {
    await expect(withCorpus('title,body\nIo,A moon.\n')).rejects.toThrow(/Skipped line 2 of corpus\.csv/);
  });
});

test('a question file has keys in any case', async () => {
  expect(namesOf(await read({ Question: 'Moons?', ANSWERS: ['Io'] }))).toEqual([[['Io']]]);
});

test('a table of questions has one answer to each, or a list of them as text', async () => {
  const names = async (text) => namesOf(await readQuestionFiles([file(text, 'questions.csv'), corpus]));
  expect(await names('Question,Answer,Split\nMoon?,Io,test\nYear?,1610,\n')).toEqual([[['Io']], [['1610']]]);
  expect(await names(`question,answers\nMoons?,"['Io', 'Europa']"\n`)).toEqual([[['Io'], ['Europa']]]);
});
