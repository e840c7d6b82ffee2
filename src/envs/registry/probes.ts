import { chores } from '../probes/chores';
import { deadTail } from '../probes/deadTail';
import { keyDoor } from '../probes/keyDoor';
import { locks } from '../probes/locks';

export const PROBES = { chores, keyDoor, locks, deadTail };
