/** How each base model was made. A released recipe is as fixed as its weights. */
import { BLANKS_RECIPES } from './blanks';
import { GENERAL_RECIPES } from './general';
import { ISLAND_RECIPES } from './island';
import type { Recipe } from './recipe';
import { TRAP_RECIPES } from './traps';

export const RECIPES: Record<string, Recipe> = {
  ...GENERAL_RECIPES,
  ...TRAP_RECIPES,
  ...BLANKS_RECIPES,
  ...ISLAND_RECIPES,
};
