/** Runs a user's regular expression. One that never ends costs only this worker. */
export { findIn } from '../../logs/inspect/filter';
