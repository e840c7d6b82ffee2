import type { Choose } from '../features';
import type { Rng } from '../../core/rng';
import type { Agent, Situation } from '../agent';
import type { TurnContext } from '../contract';
import { chooseNames } from './answering';
import { TOP_K } from './bm25';
import { QUERY_FEATURES } from './features';
import type { SearchAction, SearchObservation } from './game';
import { Memory, saturate, type Clue } from './memory';
import { IN_CLOSING, IN_OPENING, IN_TITLE, questionKeywords, type Keyword } from './reading';

/** Which of the question's words a query keeps. */
const WHOLE = 0;
const TOPIC_ONLY = 1;
const SCOPE_ONLY = 2;
const FORMS = [WHOLE, TOPIC_ONLY, SCOPE_ONLY];

/** A menu draws this many clues of each sort from all that was read. */
const NAMES_DRAWN = 4;
const WORDS_DRAWN = 4;

interface Query {
  form: number;
  clue?: Clue;
}

export class SearchAgent implements Agent<SearchObservation, SearchAction> {
  private readonly memory: Memory;
  /** The question's words, by form. */
  private readonly stems: string[];
  private plainQueries: Query[];
  private readonly lastYield = [0, 0, 0];
  private sent: Query[] = [];
  private dry = 0;

  constructor(
    private readonly first: SearchObservation,
    private readonly rng: Rng,
  ) {
    const keywords = questionKeywords(first.question);
    const stem = (keeps: (keyword: Keyword) => boolean): string =>
      keywords.flatMap((keyword) => (keeps(keyword) ? keyword.word : [])).join(' ');
    this.memory = new Memory(keywords);
    this.stems = [stem(() => true), stem(({ isName }) => !isName), stem(({ isName }) => isName)];
    this.plainQueries = (this.stems.includes('') ? [WHOLE] : FORMS).map((form) => ({ form }));
  }

  act(choose: Choose, context: TurnContext): SearchAction {
    const sent: Query[] = [];
    while (!context.mustAnswer && sent.length < this.first.maxQueries) {
      const query = this.chooseQuery(choose, context, sent.length > 0);
      if (!query) break;
      if (query.clue) query.clue.searched |= 1 << query.form;
      else this.plainQueries = this.plainQueries.filter((other) => other !== query);
      sent.push(query);
    }
    if (sent.length === 0)
      return { kind: 'answer', names: chooseNames(choose, this.memory, this.first.titlesOnly) };
    this.sent = sent;
    return { kind: 'search', queries: sent.map((query) => this.textOf(query)) };
  }

  observe({ results }: SearchObservation): void {
    const onTopic = this.memory.read(results ?? []).filter((memo) => memo.topic === 1);
    const matching = onTopic.filter((memo) => memo.scope === 1).length;
    for (const { form } of this.sent) this.lastYield[form] = matching / (TOP_K * this.sent.length);
    this.dry = onTopic.length > 0 ? 0 : this.dry + 1;
  }

  situation(): Situation {
    return { confidence: saturate(this.dry, 2), nearness: saturate(this.memory.matches, 10) };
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

  /** Null to answer, or to send the queries that this turn has already. */
  private chooseQuery(choose: Choose, { turn, stepLimit }: TurnContext, hasQuery: boolean): Query | null {
    const { at } = QUERY_FEATURES;
    return choose<Query | null>({
      question: hasQuery ? 'Add a query?' : 'Search for what, or answer?',
      features: QUERY_FEATURES,
      candidates: turn === 0 && !hasQuery ? this.plainQueries : [...this.drawQueries(), null],
      describe: (query, row) => {
        if (!query && hasQuery) {
          row[at.send] = 1;
          return;
        }
        if (!query) {
          row[at.answer] = 1;
          row[at.answerElapsed] = turn / stepLimit;
          row[at.answerDry] = saturate(this.dry, 2);
          row[at.answerHolding] = saturate(this.memory.matches, 10);
          return;
        }
        const { form, clue } = query;
        row[at.noTopic] = Number(form === SCOPE_ONLY);
        row[at.noScope] = Number(form === TOPIC_ONLY);
        row[at.lastYield] = this.lastYield[form];
        row[at.plain] = Number(!clue);
        if (!clue) return;
        row[at.name] = Number(clue.isName);
        row[at.title] = Math.sign(clue.places & IN_TITLE);
        row[at.place] = Number(clue.isPlace);
        row[at.opening] = Math.sign(clue.places & IN_OPENING);
        row[at.number] = Number(clue.word[0] <= '9');
        row[at.matches] = saturate(clue.matches, 2);
        row[at.closing] = Math.sign(clue.places & IN_CLOSING);
        row[at.seen] = saturate(clue.passages - 1, 2);
        row[at.once] = Number(clue.passages === 1);
        row[at.withTopic] = clue.topic / clue.passages;
        row[at.withScope] = clue.scope / clue.passages;
        row[at.searched] = Number(clue.searched !== 0);
      },
      label: (query) => (query ? this.textOf(query) : hasQuery ? 'No more' : 'Answer now'),
    });
  }
}
