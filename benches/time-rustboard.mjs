// Times one load of a log directory by TensorBoard's native Rust loader, and prints JSON.
//   time-rustboard.mjs SERVER DIR [extra server flags]
// SERVER is tensorboard_data_server/bin/server from `pip install tensorboard-data-server`.
// With no extra flags it runs as TensorBoard starts it: 1,000 points kept per series, checksums skipped.
// Like for like is: --checksum --samples-per-plugin scalars=all
import { spawn } from 'node:child_process';

const [server, dir, ...flags] = process.argv.slice(2);
const started = performance.now();
const args = ['--logdir', dir, '--host', '127.0.0.1', '--port', '0', '--reload', 'once', '-v', '--die-after-stdin'];
const child = spawn(server, [...args, ...flags], { stdio: ['pipe', 'ignore', 'pipe'] });
let log = '';
child.stderr.on('data', (chunk) => {
  log += chunk;
  if (child.killed || !log.includes('Finished load cycle')) return;
  const seconds = (performance.now() - started) / 1000;
  console.log(JSON.stringify({ seconds: +seconds.toFixed(3) }));
  child.kill();
});
child.on('exit', () => {
  if (child.killed) return;
  console.error(log);
  process.exitCode = 1;
});
