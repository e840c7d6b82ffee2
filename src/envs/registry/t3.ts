import { circuits } from '../circuits';
import { faults } from '../faults';
import { movies } from '../movies';
import { numbers } from '../numbers';
import { preferences } from '../preferences';
import { puzzles } from '../puzzles';

export const T3_ENVIRONMENTS = { circuits, numbers, preferences, movies, puzzles, faults };
