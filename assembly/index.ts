/**
 * The policies' kernels for the CPU, in AssemblyScript. `npm run build:kernels` compiles them.
 * They work in the heap of tfjs's wasm backend, so they hold no memory of their own. Each takes the address of
 * its result, those of its inputs, and then the sizes, as each policy's folder `kernels` declares and explains them.
 */
export { attend, keyGrad, queryGrad, useScratch } from './attention';
export { predict, read, useModel } from './decode';
export { matMul, weightGrad } from './matMul';
export { scoreRows, scoreRowsGrad } from './network';
export { gatherSum, matrixAt, norm, normGrad, rotate, scatterSum } from './rows';
export { score, scoreGrad } from './softmax';
