/** Questions whose answers come from WordNet's graph, while search sees each entity's own text only. */
import { closure, type Synset } from './graph';

export interface Draft {
  text: string;
  /** Its region or nationality. */
  scope: string;
  /** Indexes of entities. */
  answers: number[];
}

const list = (text: string): Set<string> => new Set(text.split(/,\s+/));

const NATIONALITY =
  /^(United States|English|British|Scottish|Irish|French|German|Italian|Spanish|Austrian|Swiss|Dutch|Swedish|Russian|Greek|Roman|Celtic|Egyptian|Babylonian|Hindu) /;

/** Classes that nobody would ask for by these names. */
const AWKWARD_KINDS =
  list(`entity, physical entity, object, whole, living thing, organism, causal agent, person,
  abstraction, psychological feature, cognition, content, belief, spiritual being, adult, creator, communicator,
  worker, skilled worker, serviceman, commissioned officer, commissioned military officer, general officer,
  combatant, disputant, representative, negotiator, professional, health professional, medical practitioner,
  religious person, good person, donor, benefactor, businessperson, adjudicator, expert, specialist, maestro,
  Catholic, Christian, player, advocate, official, intellectual, geographical area, time period, tableland`);

/** Too wide to be natural, or a name that two regions share. */
const AWKWARD_REGIONS =
  list(`eastern hemisphere, western hemisphere, northern hemisphere, southern hemisphere, West,
  East, America, Eurasia, Atlantic, Gulf States, Prophets, celestial sphere`);

const WITH_ARTICLE =
  /^(United|American|Middle|Balkan|Iberian|Arabian|Malay |British|Lesser|Leeward|Hawaiian|Mid|Deep|West Indies|New Testament)|^(Andes|Himalayas|Antilles|Caribbean|Pacific|Mediterranean|Maghreb|Netherlands|South|Southwest|Bible|Tanakh|Hagiographa|Apocrypha|Paleozoic|zodiac)$/;

function plural(kind: string): string {
  if (kind.includes(' of ')) return kind.replace(' of ', 's of ');
  if (/[^aeiou]y$/.test(kind)) return kind.replace(/y$/, 'ies');
  if (kind.endsWith('man')) return kind.replace(/man$/, 'men');
  return /ss$|volcano$/.test(kind) ? `${kind}es` : `${kind}s`;
}

/** "Asian country" is asked for as "country": the region says the rest. */
function kindName({ names }: Synset): string {
  return names[0] === 'range' ? 'mountain range' : names[0].replace(/^([A-Z]\w+ )+(?=[a-z])/, '');
}

function placeQuestions({ instanceOf, partOf }: Synset): Omit<Draft, 'answers'>[] {
  const regions = closure(partOf, 'partOf').map(({ names }) => names[0]);
  const kinds = instanceOf.map(kindName).filter((kind) => !AWKWARD_KINDS.has(kind));
  return regions
    .filter((scope) => !AWKWARD_REGIONS.has(scope))
    .flatMap((scope) =>
      kinds.map((kind) => {
        const verb = /battle|assault/.test(kind) ? 'were fought' : 'are';
        const region = WITH_ARTICLE.test(scope) ? `the ${scope}` : scope;
        return { text: `Which ${plural(kind)} ${verb} in ${region}?`, scope };
      }),
    );
}

function peopleQuestions({ description, instanceOf }: Synset): Omit<Draft, 'answers'>[] {
  const scope = NATIONALITY.exec(description)?.[1];
  if (!scope) return [];
  return closure(instanceOf, 'kindOf')
    .map(kindName)
    .filter((kind) => !AWKWARD_KINDS.has(kind) && !kind.includes(scope))
    .map((kind) => ({
      text:
        scope === 'United States'
          ? `Name ${plural(kind)} from the United States.`
          : `Name ${scope} ${plural(kind)}.`,
      scope,
    }));
}

/** A class within a region, or an occupation within a nationality, whatever its number of answers. */
export function draftQuestions(entities: Synset[]): Draft[] {
  const drafts = new Map<string, Draft>();
  entities.forEach((entity, index) => {
    for (const { text, scope } of entity.isPerson ? peopleQuestions(entity) : placeQuestions(entity)) {
      const draft = drafts.get(text) ?? { text, scope, answers: [] };
      if (!draft.answers.includes(index)) draft.answers.push(index);
      drafts.set(text, draft);
    }
  });
  return [...drafts.values()];
}
