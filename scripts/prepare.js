// Builds the package when npm installs or packs it.
import { execSync } from 'node:child_process';

// For a git URL, npm installs the clone's dependencies and then packs the clone. Both steps run this script.
// It sets the first variable while it installs, and the second while it packs. One build is enough.
const willPackNext = process.env._PACOTE_NO_PREPARE_ && !process.env.npm_package_resolved;

if (!willPackNext) execSync('npm run -s build', { stdio: 'inherit' });
