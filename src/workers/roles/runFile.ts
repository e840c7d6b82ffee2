/** Packing a run's samples takes up to a second, which the page must not wait for. */
export { writeRunFile } from '../../training/runFile';
