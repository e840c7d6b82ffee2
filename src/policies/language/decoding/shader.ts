/**
 * The whole decoder as one shader. A workgroup takes one job. It either stores one layer's key and value for a token of
 * a prompt, or writes a whole turn: it feeds a token, draws the next, and goes on until it has drawn the end token.
 */
import { unrolled } from '../kernels/define';
import { shapesOf, type LanguageModel } from '../model';
import { END } from '../tokenizer';

const THREADS = 64;

/**
 * `depth` is the layer whose key and value are wanted, or the number of layers for a turn. The last three are places in
 * `output`, or −1 for what is not wanted. `tokensAt` gets each token and its log-probability.
 */
export const JOB_FIELDS = ['start', 'position', 'depth', 'most', 'tokensAt', 'logitsAt', 'hiddenAt'] as const;

/** WGSL for the vec4 `column` of vector · matrix, for a vector in the workgroup's memory. */
const product = (name: string, vector: string, inner: number): string => `
  fn ${name}(matrix: i32, columns: i32, column: i32) -> vec4f {
    var total = vec4f();
    for (var v4 = 0; v4 < ${inner}; v4++) {
      let at = matrix + 4 * v4 * columns + column;
      total += mat4x4f(${unrolled(4, (lane) => `weights[at + ${lane} * columns]`, ', ')}) * ${vector}[v4];
    }
    return total;
  }`;

/** The threads share out the vec4s of a vector. */
const each = (count: number): string => `for (var v4 = thread; v4 < ${count}; v4 += ${THREADS})`;

export function decoderShader(model: LanguageModel): string {
  const { layers, width, window } = model;
  const [vec4s, words] = [width / 4, model.words.length];
  // Where each matrix of the first layer begins, in vec4s.
  const at: Record<string, number> = {};
  let end = 0;
  for (const [name, [rows, columns]] of Object.entries(shapesOf(model)))
    [at[name], end] = [end, end + (rows * columns) / 4];
  const layerSize = (at.head - at.query0) / layers;

  return `
  struct Job { ${JOB_FIELDS.map((field) => `${field}: i32`).join(', ')} }
  @group(0) @binding(0) var<storage> weights: array<vec4f>;
  @group(0) @binding(1) var<storage> angles: array<vec4f>;
  @group(0) @binding(2) var<storage> rows: array<i32>;
  @group(0) @binding(3) var<storage> tokens: array<i32>;
  // Per place, the random number that picks its token. The last is the temperature.
  @group(0) @binding(4) var<storage> draws: array<f32>;
  @group(0) @binding(5) var<storage> jobs: array<Job>;
  @group(0) @binding(6) var<storage, read_write> cache: array<vec4f>;
  @group(0) @binding(7) var<storage, read_write> output: array<f32>;

  var<workgroup> x: array<vec4f, ${vec4s}>;
  // The query, the key and the value, before they are rotated.
  var<workgroup> fresh: array<vec4f, ${3 * vec4s}>;
  var<workgroup> query: array<vec4f, ${vec4s}>;
  var<workgroup> scores: array<vec4f, ${THREADS}>;
  var<workgroup> tops: array<vec4f, ${vec4s}>;
  var<workgroup> totals: array<vec4f, ${vec4s}>;
  var<workgroup> mixed: array<vec4f, ${vec4s}>;
  var<workgroup> units: array<vec4f, ${4 * vec4s}>;
  var<workgroup> logits: array<vec4f, ${words / 4}>;
  var<workgroup> drawn: i32;
  // The latest tokens, the newest first. It is −1 before the context's start.
  var<private> recent: array<i32, ${window}>;

  ${product('timesStream', 'x', vec4s)}
  ${product('timesMixed', 'mixed', vec4s)}
  ${product('timesUnits', 'units', 4 * vec4s)}

  // RMSNorm is only this factor, so it is applied to the product.
  fn normScale() -> f32 {
    var squares = 0.0;
    for (var v4 = 0; v4 < ${vec4s}; v4++) { squares += dot(x[v4], x[v4]); }
    return inverseSqrt(squares / ${width} + 1e-5);
  }

  fn keyAt(place: i32, layer: i32) -> i32 { return (rows[place] * ${layers} + layer) * ${2 * vec4s}; }

  fn embed(thread: i32) {
    ${each(vec4s)} {
      var total = vec4f();
      for (var back = 0; back < ${window}; back++) {
        if (recent[back] >= 0) { total += weights[(back * ${words} + recent[back]) * ${vec4s} + v4]; }
      }
      x[v4] = total;
    }
    workgroupBarrier();
  }

  fn project(thread: i32, start: i32, position: i32, layer: i32, stores: bool) {
    ${each(3 * vec4s)} {
      let isQuery = v4 < ${vec4s};
      let matrix = layer * ${layerSize} + select(${at.keyValue0}, ${at.query0}, isQuery);
      fresh[v4] = normScale() * timesStream(matrix, select(${2 * vec4s}, ${vec4s}, isQuery), select(v4 - ${vec4s}, v4, isQuery));
    }
    workgroupBarrier();
    ${each(3 * vec4s)} {
      var turned = fresh[v4];
      let own = v4 % ${vec4s};
      if (own < 4 && v4 < ${2 * vec4s}) {
        let turn = angles[position];
        turned = turned * turn[own & 2] + fresh[v4 ^ 1] * turn[(own & 2) + 1] * f32(2 * (own & 1) - 1);
      }
      if (v4 < ${vec4s}) {
        query[v4] = turned;
        tops[v4] = vec4f(-1e30);
        totals[v4] = vec4f();
        mixed[v4] = vec4f();
      } else if (stores) {
        cache[keyAt(start + position, layer) + v4 - ${vec4s}] = turned;
      }
    }
    storageBarrier();
    workgroupBarrier();
  }

  // Each thread scores one key, and a running softmax takes those in. A vec4's lanes are the four heads.
  fn attend(thread: i32, start: i32, position: i32, layer: i32) {
    for (var first = 0; first <= position; first += ${THREADS}) {
      let count = min(${THREADS}, position + 1 - first);
      if (thread < count) {
        let key = keyAt(start + first + thread, layer);
        var score = vec4f();
        for (var v4 = 0; v4 < ${vec4s}; v4++) { score += query[v4] * cache[key + v4]; }
        scores[thread] = score * ${(vec4s ** -0.5).toFixed(9)};
      }
      workgroupBarrier();
      ${each(vec4s)} {
        var top = tops[v4];
        for (var key = 0; key < count; key++) { top = max(top, scores[key]); }
        let shrink = exp(max(tops[v4] - top, vec4f(-80)));
        var total = totals[v4] * shrink;
        var sum = mixed[v4] * shrink;
        for (var key = 0; key < count; key++) {
          let odds = exp(scores[key] - top);
          total += odds;
          sum += odds * cache[keyAt(start + first + key, layer) + ${vec4s} + v4];
        }
        tops[v4] = top;
        totals[v4] = total;
        mixed[v4] = select(sum, sum / total, first + count > position);
      }
      workgroupBarrier();
    }
    ${each(vec4s)} { x[v4] += timesMixed(layer * ${layerSize} + ${at.output0}, ${vec4s}, v4); }
    workgroupBarrier();
  }

  fn mlp(thread: i32, layer: i32) {
    ${each(4 * vec4s)} {
      units[v4] = max(normScale() * timesStream(layer * ${layerSize} + ${at.up0}, ${4 * vec4s}, v4), vec4f());
    }
    workgroupBarrier();
    ${each(vec4s)} { x[v4] += timesUnits(layer * ${layerSize} + ${at.down0}, ${vec4s}, v4); }
    workgroupBarrier();
  }

  fn predict(thread: i32, job: Job, written: i32) {
    ${each(words / 4)} {
      logits[v4] = normScale() * timesStream(${at.head}, ${words / 4}, v4);
      if (job.logitsAt >= 0 && written < job.most) {
        for (var lane = 0; lane < 4; lane++) { output[job.logitsAt + written * ${words} + 4 * v4 + lane] = logits[v4][lane]; }
      }
    }
    if (job.hiddenAt >= 0 && written == 0) {
      ${each(vec4s)} {
        let hidden = x[v4] * normScale();
        for (var lane = 0; lane < 4; lane++) { output[job.hiddenAt + 4 * v4 + lane] = hidden[lane]; }
      }
    }
    workgroupBarrier();
  }

  fn powerOf(word: i32, top: f32) -> f32 { return (logits[word / 4][word % 4] - top) / draws[arrayLength(&draws) - 1]; }
  fn oddsOf(word: i32, top: f32) -> f32 {
    let power = powerOf(word, top);
    return select(0, exp(max(power, -80)), power > -80);
  }

  // The first word at which the running sum of the odds passes the draw's share of their total.
  fn draw(number: f32, to: i32) {
    var top = -1e30;
    for (var word = 0; word < ${words}; word++) { top = max(top, logits[word / 4][word % 4]); }
    var total = 0.0;
    for (var word = 0; word < ${words}; word++) { total += oddsOf(word, top); }
    var token = 0;
    for (var sum = oddsOf(0, top); sum <= number * total && token < ${words - 1}; sum += oddsOf(token, top)) { token++; }
    output[to] = f32(token);
    output[to + 1] = powerOf(token, top) - log(total);
    drawn = token;
  }

  @compute @workgroup_size(${THREADS})
  fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) index: u32) {
    let number = group.y * groups.x + group.x;
    if (number >= arrayLength(&jobs)) { return; }
    let job = jobs[number];
    let thread = i32(index);
    let writes = job.depth == ${layers};
    for (var back = 0; back < ${window}; back++) {
      recent[back] = select(-1, tokens[job.start + max(0, job.position - back)], back <= job.position);
    }
    for (var written = 0; written < max(1, job.most); written++) {
      let position = job.position + written;
      embed(thread);
      for (var layer = 0; layer < ${layers}; layer++) {
        project(thread, job.start, position, layer, writes || layer == job.depth);
        if (layer == job.depth) { return; }
        attend(thread, job.start, position, layer);
        mlp(thread, layer);
      }
      predict(thread, job, written);
      if (job.most == 0) { return; }
      if (thread == 0) { draw(draws[job.start + position + 1], job.tokensAt + 2 * written); }
      let token = workgroupUniformLoad(&drawn);
      if (token == ${model.words.indexOf(END)}) { return; }
      for (var back = ${window - 1}; back > 0; back--) { recent[back] = recent[back - 1]; }
      recent[0] = token;
    }
  }`;
}
