/**
 * Takes single tokens of many contexts through the model, as `src/policies/language/decoding/cpu.ts` lays them out.
 * It calls the kernels of the training pass in the same order, so both give the same logits, bit for bit.
 */
import { attendRow } from './attention';
import { ADD, matMul, RELU } from './matMul';
import { addRow, norm, rotate } from './rows';
import { intAt, rowAt } from './vec4';

let angles: usize,
  weights: usize,
  rows: usize,
  tokens: usize,
  jobs: usize,
  stream: usize,
  cache: usize,
  work: usize;
let words: i32, layers: i32, vec4s: i32, window: i32, block: i32;

/** `work` has room for eight vectors for each row of a block. */
export function useModel(
  anglesAt: usize,
  weightsAt: usize,
  rowsAt: usize,
  tokensAt: usize,
  jobsAt: usize,
  streamAt: usize,
  cacheAt: usize,
  workAt: usize,
  wordCount: i32,
  layerCount: i32,
  vec4Count: i32,
  windowLength: i32,
  blockRows: i32,
): void {
  angles = anglesAt;
  weights = weightsAt;
  rows = rowsAt;
  tokens = tokensAt;
  jobs = jobsAt;
  stream = streamAt;
  cache = cacheAt;
  work = workAt;
  words = wordCount;
  layers = layerCount;
  vec4s = vec4Count;
  window = windowLength;
  block = blockRows;
}

function startOf(job: i32): i32 {
  return intAt(jobs, 2 * job);
}

function positionOf(job: i32): i32 {
  return intAt(jobs, 2 * job + 1);
}

/** Part 0 of `work` is a block of vectors, part 1 the next, and so on. */
function workPart(part: i32): usize {
  return rowAt(work, part * block, vec4s);
}

/** A layer's matrices fill 12 squares of the width: the query 1, key and value 2, output 1, up 4 and down 4. */
const QUERY = 0,
  KEY_VALUE = 1,
  OUTPUT = 3,
  UP = 4,
  DOWN = 8;
function matrix(layer: i32, square: i32): usize {
  return rowAt(weights, window * words + (12 * layer + square) * 4 * vec4s, vec4s);
}

/** A row of the cache has a key and a value for each layer. */
function keysOf(layer: i32): usize {
  return rowAt(cache, layer, 2 * vec4s);
}

function embed(count: i32): void {
  memory.fill(stream, 0, 16 * count * vec4s);
  for (let job = 0; job < count; job++) {
    const place = startOf(job) + positionOf(job);
    for (let back = 0; back < window && back <= positionOf(job); back++)
      addRow(
        rowAt(stream, job, vec4s),
        rowAt(weights, back * words + intAt(tokens, place - back), vec4s),
        vec4s,
      );
  }
}

/** Every job's key must be stored before any attends, as a job may read those of the others. */
function storeKeys(layer: i32, count: i32): void {
  const normed = workPart(0),
    fresh = workPart(1);
  for (let first = 0; first < count; first += block) {
    const length = min(block, count - first);
    norm(normed, rowAt(stream, first, vec4s), length, vec4s);
    matMul(fresh, normed, matrix(layer, KEY_VALUE), 0, length, vec4s, 2 * vec4s, vec4s, 0);
    for (let job = first; job < first + length; job++) {
      const to = rowAt(keysOf(layer), intAt(rows, startOf(job) + positionOf(job)), 2 * layers * vec4s);
      rotate(to, rowAt(fresh, job - first, 2 * vec4s), rowAt(angles, positionOf(job), 1), 1, 2 * vec4s, 0, 1);
    }
  }
}

function finishLayer(layer: i32, count: i32): void {
  const normed = workPart(0),
    queries = workPart(1),
    mixed = workPart(2),
    units = workPart(4);
  for (let first = 0; first < count; first += block) {
    const length = min(block, count - first);
    const x = rowAt(stream, first, vec4s);
    norm(normed, x, length, vec4s);
    matMul(queries, normed, matrix(layer, QUERY), 0, length, vec4s, vec4s, vec4s, 0);
    for (let job = first; job < first + length; job++) {
      rotate(normed, rowAt(queries, job - first, vec4s), rowAt(angles, positionOf(job), 1), 1, vec4s, 0, 1);
      const path = rows + 4 * startOf(job);
      attendRow(
        rowAt(mixed, job - first, vec4s + 2),
        normed,
        keysOf(layer),
        path,
        2 * layers * vec4s,
        positionOf(job) + 1,
        vec4s,
      );
    }
    matMul(x, mixed, matrix(layer, OUTPUT), x, length, vec4s, vec4s, vec4s + 2, ADD);
    norm(normed, x, length, vec4s);
    matMul(units, normed, matrix(layer, UP), 0, length, vec4s, 4 * vec4s, vec4s, RELU);
    matMul(x, units, matrix(layer, DOWN), x, length, 4 * vec4s, vec4s, 4 * vec4s, ADD);
  }
}

/** Stores the jobs' keys and values. That takes all of the model but the end of its last layer. */
export function read(count: i32): void {
  embed(count);
  for (let layer = 0; layer < layers; layer++) {
    if (layer > 0) finishLayer(layer - 1, count);
    storeKeys(layer, count);
  }
}

export function predict(hidden: usize, logits: usize, count: i32): void {
  read(count);
  finishLayer(layers - 1, count);
  norm(hidden, stream, count, vec4s);
  matMul(logits, hidden, matrix(layers, QUERY), 0, count, vec4s, words / 4, vec4s, 0);
}
