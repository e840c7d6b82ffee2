import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { checkClaims, NOTHING } from '../../../../envs/alchemy/claims';
import type { AlchemyBoard } from '../../../../envs/alchemy/game';
import type { Element, Recipe } from '../../../../envs/alchemy/graph';
import { pairName } from '../../../../envs/alchemy/text';
import { Tick } from '../../blocks';
import type { BoardProps } from '../board';
import classes from './AlchemyView.module.css';

const WIDTH = 360;
const HEIGHT = 215;
const NODE = { width: 54, height: 20 };

const KINDS = { hidden: 'Unknown', noted: 'Noted, true', wrong: 'Noted, false', made: 'Made' };
type Kind = keyof typeof KINDS;
type Centre = { x: number; y: number };

/** One row per tier, from the base elements down. */
function layOut(elements: Element[]): Centre[] {
  const lastTier = elements[elements.length - 1].tier;
  return elements.map((element) => {
    const row = elements.filter(({ tier }) => tier === element.tier);
    return {
      x: (WIDTH * (row.indexOf(element) + 0.5)) / row.length,
      y: NODE.height / 2 + 2 + ((HEIGHT - NODE.height - 4) * element.tier) / lastTier,
    };
  });
}

/** Two strands meet in a dot, and one goes on to the product. */
function Edge({ recipe, kind, centres }: { recipe: Recipe; kind: Kind; centres: Centre[] }): ReactNode {
  const [first, second, product] = [recipe.first, recipe.second, recipe.product].map((at) => centres[at]);
  const [top, bottom] = [first.y + NODE.height / 2, product.y - NODE.height / 2];
  const [x, y] = [(first.x + second.x + 2 * product.x) / 4, 0.4 * top + 0.6 * bottom];
  return (
    <g className={classes.edge} data-kind={kind}>
      <path d={`M${first.x - 8} ${top}L${x} ${y}L${second.x + 8} ${top}M${x} ${y}L${product.x} ${bottom}`} />
      <circle cx={x} cy={y} r={2.5} />
    </g>
  );
}

export default function AlchemyView({ board, episode }: BoardProps<AlchemyBoard>): ReactNode {
  const { graph, target, stock, inventory, attempts } = board;
  const { elements, recipes } = graph;
  const centres = layOut(elements);
  const claims = typeof episode.note === 'object' ? checkClaims(episode.note, graph) : [];
  const tried = new Set(
    attempts.filter(({ result }) => result !== 'not held').map(({ names }) => pairName(names.toSorted())),
  );
  const kindOf = ({ first, second }: Recipe): Kind => {
    if (tried.has(pairName([elements[first].name, elements[second].name]))) return 'made';
    return claims.some((claim) => claim.holds && claim.first === first && claim.second === second)
      ? 'noted'
      : 'hidden';
  };
  const invented = claims.filter(({ holds, product }) => !holds && product !== NOTHING);
  const made = recipes.filter((recipe) => kindOf(recipe) === 'made').length;

  return (
    <Stack className={classes.alchemy} gap={6} fz={11}>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`The recipe graph. The target is ${elements[target].name}, and ${made} of ${recipes.length} recipes have been made.`}
      >
        {invented.map((claim) => (
          <Edge key={claim.text} recipe={claim} kind="wrong" centres={centres} />
        ))}
        {recipes.map((recipe, index) => (
          <Edge key={index} recipe={recipe} kind={kindOf(recipe)} centres={centres} />
        ))}
        {elements.map(({ name }, index) => (
          <g
            key={name}
            className={classes.element}
            data-held={inventory[index] > 0}
            data-target={index === target}
            transform={`translate(${centres[index].x} ${centres[index].y})`}
          >
            <rect x={-NODE.width / 2} y={-NODE.height / 2} {...NODE} rx={6} />
            <text>
              {index === target ? `★ ${name}` : name}
              {stock !== null && index !== target && inventory[index] > 0 && (
                <tspan dx={2}>×{inventory[index]}</tspan>
              )}
            </text>
          </g>
        ))}
      </svg>
      <Group
        component="ul"
        className={classes.legend}
        justify="center"
        gap="0 0.625rem"
        c="dimmed"
        aria-label="Recipes"
      >
        {Object.entries(KINDS).map(([kind, label]) => (
          <li key={kind}>
            <span className={classes.edge} data-kind={kind} /> {label}
          </li>
        ))}
      </Group>
      {claims.length > 0 && (
        <ul style={{ columns: '10rem' }} aria-label="The note against the truth">
          {claims.map(({ text, holds }) => (
            <li key={text}>
              <Tick isGood={holds} role="img" aria-label={String(holds)} /> {text}
            </li>
          ))}
        </ul>
      )}
    </Stack>
  );
}
