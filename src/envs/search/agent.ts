import type { Choose } from '../../core/features';
import { ratio } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { Agent, Situation, TurnContext } from '../contract';
import { TOP_K } from './bm25';
import { ANSWER_FEATURES, QUERY_FEATURES } from './features';
import type { SearchAction, SearchObservation } from './game';
import { Memory, share, type Clue, type Memo } from './memory';
import { namesIn, questionKeywords, type Keyword } from './reading';
import { keywordsOf, termOf } from './terms';

/** Which of the question's words a query keeps. */
const WHOLE = 0;
const TOPIC_ONLY = 1;
const SCOPE_ONLY = 2;
const FORMS = [WHOLE, TOPIC_ONLY, SCOPE_ONLY];

/** A turn's menu draws this many clues of each sort from all that was read. */
const NAMES_DRAWN = 4;
const WORDS_DRAWN = 4;

interface Query {
  form: number;
  clue?: Clue;
}

const KEEP_OR_DROP = [true, false];

/** Grows from 0 towards 1, and is a half at `half`. */
const saturate = (count: number, half: number): number => count / (count + half);

export class SearchAgent implements Agent<SearchObservation, SearchAction> {
  private readonly memory: Memory;
  private readonly titlesOnly: boolean;
  /** The question's words, by form. */
  private readonly stems: string[];
  private plainQueries: Query[];
  private readonly lastYield = [0, 0, 0];
  private lastForm = WHOLE;
  private dry = 0;
  private holding = 0;

  constructor(
    first: SearchObservation,
    private readonly rng: Rng,
  ) {
    const keywords = questionKeywords(first.question);
    const stem = (keeps: (keyword: Keyword) => boolean): string =>
      keywords.flatMap((keyword) => (keeps(keyword) ? keyword.word : [])).join(' ');
    this.memory = new Memory(keywords);
    this.titlesOnly = first.titlesOnly;
    this.stems = [stem(() => true), stem(({ isName }) => !isName), stem(({ isName }) => isName)];
    this.plainQueries = (this.stems.includes('') ? [WHOLE] : FORMS).map((form) => ({ form }));
  }

  act(choose: Choose, context: TurnContext): SearchAction {
    const query = context.mustAnswer ? null : this.chooseQuery(choose, context);
    if (!query) return { kind: 'answer', names: this.chooseNames(choose) };
    if (query.clue) query.clue.searched |= 1 << query.form;
    else this.plainQueries = this.plainQueries.filter((other) => other !== query);
    this.lastForm = query.form;
    return { kind: 'search', queries: [this.textOf(query)] };
  }

  observe({ results }: SearchObservation): void {
    const onTopic = this.memory.read(results ?? []).filter((memo) => memo.topic === 1);
    const matching = onTopic.filter((memo) => memo.scope === 1).length;
    this.lastYield[this.lastForm] = matching / TOP_K;
    this.holding += matching;
    this.dry = onTopic.length > 0 ? 0 : this.dry + 1;
  }

  situation(): Situation {
    return { confidence: saturate(this.dry, 2), nearness: saturate(this.holding, 10) };
  }

  private textOf({ form, clue }: Query): string {
    return clue ? `${this.stems[form]} ${clue.word}` : this.stems[form];
  }

  /** Queries that were not sent yet: the question's words, with or without one clue. */
  private drawQueries(): Query[] {
    const { names, words } = this.memory;
    const clues = new Set<Clue>();
    for (let draw = 0; draw < NAMES_DRAWN && names.length > 0; draw++) clues.add(this.rng.pick(names));
    for (let draw = 0; draw < WORDS_DRAWN && words.length > 0; draw++) clues.add(this.rng.pick(words));
    const queries = [...this.plainQueries];
    for (const clue of clues) {
      if (!(clue.searched & (1 << WHOLE))) queries.push({ form: WHOLE, clue });
      // A name can stand in for the scope: "rivers Thailand" for "rivers Asia".
      const replacesScope = clue.isName && !this.stems.includes('');
      if (replacesScope && !(clue.searched & (1 << TOPIC_ONLY))) queries.push({ form: TOPIC_ONLY, clue });
    }
    return queries;
  }

  /** Null to answer. */
  private chooseQuery(choose: Choose, { turn, stepLimit }: TurnContext): Query | null {
    const { at } = QUERY_FEATURES;
    return choose<Query | null>({
      question: 'Search for what, or answer?',
      features: QUERY_FEATURES,
      candidates: turn === 0 ? this.plainQueries : [...this.drawQueries(), null],
      describe: (query, row) => {
        if (!query) {
          row[at.answer] = 1;
          row[at.answerElapsed] = turn / stepLimit;
          row[at.answerDry] = saturate(this.dry, 2);
          row[at.answerHolding] = saturate(this.holding, 10);
          return;
        }
        const { form, clue } = query;
        row[at.noTopic] = Number(form === SCOPE_ONLY);
        row[at.noScope] = Number(form === TOPIC_ONLY);
        row[at.lastYield] = this.lastYield[form];
        row[at.plain] = Number(!clue);
        if (!clue) return;
        row[at.name] = Number(clue.isName);
        row[at.title] = Number(clue.inTitle);
        row[at.place] = Number(clue.isPlace);
        row[at.closing] = Number(clue.inClosing);
        row[at.seen] = saturate(clue.passages - 1, 2);
        row[at.once] = Number(clue.passages === 1);
        row[at.withTopic] = clue.topic / clue.passages;
        row[at.withScope] = clue.scope / clue.passages;
        row[at.searched] = Number(clue.searched !== 0);
      },
      label: (query) => (query ? this.textOf(query) : 'Answer now'),
    });
  }

  /** One decision for each name that was retrieved, judged by the passage that best matches the question. */
  private chooseNames(choose: Choose): string[] {
    const sources = new Map<string, Memo>();
    for (const memo of this.memory.memos.values()) {
      for (const name of namesIn(memo.passage, this.titlesOnly)) {
        const other = sources.get(name);
        if (!other || memo.topic + memo.scope > other.topic + other.scope) sources.set(name, memo);
      }
    }
    const names: string[] = [];
    for (const [name, memo] of sources) {
      const kept = choose({
        question: `Is ${name} an answer?`,
        features: ANSWER_FEATURES,
        candidates: KEEP_OR_DROP,
        describe: (keep, row) => keep && this.describeName(name, memo, row),
        label: (keep) => (keep ? 'Keep' : 'Drop'),
      });
      if (kept) names.push(name);
    }
    return names;
  }

  private describeName(name: string, memo: Memo, row: Float32Array): void {
    const { at } = ANSWER_FEATURES;
    const { topic, scope } = this.memory;
    const { counts, opening, closing } = memo.reading;
    row[at.keep] = 1;
    row[at.topic] = memo.topic;
    row[at.scope] = memo.scope;
    row[at.both] = Number(memo.topic === 1 && memo.scope === 1);
    row[at.topicRepeated] = share(topic, (term) => counts.get(term)! > 1);
    row[at.topicOpens] = share(topic, (term) => opening.includes(term));
    row[at.scopeOpens] = share(scope, (term) => opening.includes(term));
    row[at.scopeCloses] = share(scope, (term) => closing.includes(term));
    row[at.neighbours] = memo.neighbours;
    for (const clue of memo.names) {
      row[at.linked] = Math.max(row[at.linked], ratio(clue.scope - memo.scope, clue.passages));
      if (clue.titlesScope) row[at.inside] = 1;
    }
    if (name === memo.passage.title) return;
    row[at.mention] = 1;
    row[at.asked] = share(
      keywordsOf(name).map(termOf),
      (term) => topic.includes(term) || scope.includes(term),
    );
  }
}
