// 10 million points into Python: the installed wheel's `read`, against tbparse and TensorBoard's accumulator.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePython } from '../../scripts/setup.mjs';
import { root, run } from '../../scripts/shell.mjs';
import { generated, removing, scratch } from '../logs.mjs';
import { median, python } from '../measure.mjs';

const POINTS = 1e7;
const SCRIPT = readFileSync(join(root, 'benches/read_points.py'), 'utf8');
const OURS = 'TENSORPANE_WHEEL_PYTHON';
const PEERS = { accumulator: '`EventAccumulator`, sampling off', tbparse: 'tbparse' };

/**
 * Nothing if the reader is not installed.
 * @param {string} reader
 * @param {string} folder
 */
function read(reader, folder) {
  const printed = python(SCRIPT, [reader, folder], reader === 'tensorpane' ? OURS : undefined);
  if (printed === undefined) return undefined;
  const [ms, points, peakBytes, tableBytes] = printed.split(' ').map(Number);
  if (points !== POINTS) throw new Error(`${reader} read ${points} points`);
  return { ms, peakBytes, tableBytes };
}

/** @param {string} folder */
function installWheel(folder) {
  run(process.execPath, ['scripts/wheel.mjs', join(folder, 'wheel')]);
  run(ensurePython(), ['-m', 'venv', folder]);
  const [wheel] = readdirSync(join(folder, 'wheel'));
  run(join(folder, 'bin/pip'), ['install', '--quiet', '--disable-pip-version-check', join(folder, 'wheel', wheel)]);
  process.env[OURS] = join(folder, 'bin/python');
}

/** @param {import('../measure.mjs').Report} report */
export default function (report) {
  const logs = generated(16, 25, 25_000);
  return removing(scratch(), async (folder) => {
    installWheel(folder);
    const reads = Array.from({ length: 5 }, () => read('tensorpane', logs)).filter((one) => one !== undefined);
    const ours = median(reads.map(({ ms }) => ms));
    const peak = Math.max(...reads.map(({ peakBytes }) => peakBytes)) / 1e6;
    const memory = { work: '`read`: peak memory, Python and Node', ours: peak, unit: 'MB' };
    report({ ...memory, peerName: 'The table', peer: reads[0].tableBytes / 1e6, atMost: 3 });
    for (const [reader, peerName] of Object.entries(PEERS)) {
      const theirs = read(reader, logs);
      report({ work: '`read`: 10 million points', ours, peerName, peer: theirs?.ms, atLeast: 20 });
      report({ ...memory, peerName, peer: theirs && theirs.peakBytes / 1e6 });
    }
  });
}
