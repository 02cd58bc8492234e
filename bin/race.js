// The process of one race. Chimera starts it; it is not a command for users.
import { load } from './load.js';

await load('race');
