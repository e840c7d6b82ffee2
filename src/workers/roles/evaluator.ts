/** Plays frozen weights on other tasks. It needs no tfjs. */
export { deploy } from '../../training/deploy';
export { evaluateContender } from '../../training/transfer';
