/** Plays frozen weights on other tasks. It needs no tfjs. */
export { deploy } from '../../analysis/deploy';
export { evaluateContender } from '../../analysis/transfer';
