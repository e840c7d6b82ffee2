import { Anchor, Button, Text } from '@mantine/core';
import { IconFileSearch, IconFlask, IconPlayerPlayFilled, IconSchool } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { PAPERS } from '../../../experiments/results/claims';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import { isComplete } from '../../components/comparison/experiment';
import { useRoute } from '../../shell/route';
import { PAIRS } from './pairs';
import classes from './Papers.module.css';
import { PairView } from './PairView';
import { usePair } from './usePair';

const NAMES = Object.keys(PAPERS) as PaperName[];

const NEXT_STEPS = [
  { label: 'Open the lecture', href: '#/lessons/three-papers', Icon: IconSchool },
  { label: 'Train in the Lab', href: '#/lab', Icon: IconFlask },
  { label: 'Open your own log', href: '#/inspect', Icon: IconFileSearch },
];

const strongest = (paper: PaperName): number => DIALS[paper].levels.length - 1;

function Card({ paper, level, isOpen }: { paper: PaperName; level: number; isOpen: boolean }): ReactNode {
  const { title, arxiv } = PAPERS[paper];
  const { pitch, inWords } = PAIRS[paper];
  const { live, loaded, train } = usePair(paper, level);
  const address = `#/papers/${paper}`;
  const action = isComplete(live.results)
    ? `Train ${title} on another seed`
    : `Train ${title} beside ${inWords}`;
  return (
    <section className={`card ${classes.paper}`} aria-label={title} data-open={isOpen || undefined}>
      <h2>
        <a href={address} aria-current={isOpen || undefined}>
          {title}
        </a>
      </h2>
      <Anchor size="xs" underline="always" href={`https://arxiv.org/abs/${arxiv}`} target="_blank">
        arXiv {arxiv}
      </Anchor>
      <Text size="sm">{pitch}</Text>
      <Button
        size="xs"
        variant={isOpen && !live.running ? 'filled' : 'default'}
        disabled={!loaded}
        leftSection={<IconPlayerPlayFilled size={14} />}
        onClick={() => {
          train();
          if (!isOpen) location.hash = address;
          // On a phone the chart is below the cards.
          document.getElementById('pair')!.scrollIntoView({ block: 'nearest' });
        }}
      >
        {live.running ? `Watch ${title} train` : action}
      </Button>
    </section>
  );
}

/** The first screen: each paper's method beside its control, on a language model. The address is `#/papers/PAPER/LEVEL`. */
export default function PapersPage(): ReactNode {
  const { item, part } = useRoute();
  const open = NAMES.find((name) => name === item) ?? NAMES[0];
  const level = DIALS[open].levels[Number(part) - 1] ? Number(part) - 1 : strongest(open);
  return (
    <div className={classes.page}>
      <div className={classes.intro}>
        <h1>Which turn got the credit, and did it deserve it?</h1>
        <Text size="sm" c="dimmed">
          An agent takes many turns for one reward. Three papers each mend a weakness in how it learns from
          that. Try them on a tiny language model that trains in this tab.
        </Text>
      </div>
      <nav className={classes.next} aria-label="Where to go next">
        {NEXT_STEPS.map(({ label, href, Icon }) => (
          <Button
            key={href}
            component="a"
            href={href}
            size="xs"
            px="xs"
            variant="default"
            leftSection={<Icon size={15} />}
          >
            {label}
          </Button>
        ))}
      </nav>
      <div className={classes.papers}>
        {NAMES.map((paper) => (
          <Card
            key={paper}
            paper={paper}
            level={paper === open ? level : strongest(paper)}
            isOpen={paper === open}
          />
        ))}
      </div>
      <div id="pair" className={classes.pair}>
        <PairView key={`${open} ${level}`} paper={open} level={level} />
      </div>
    </div>
  );
}
