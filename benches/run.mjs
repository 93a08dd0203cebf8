// npm run bench [-- SUITE...]: prints one Markdown table. Peers that are not installed are left out and named.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { run } from '../scripts/shell.mjs';

const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace('.mjs', ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`No suite "${unknown}". The suites are: ${all.join(', ')}`);

run(process.execPath, ['scripts/build.mjs']);

/** @param {number} value */
const short = (value) => Number(value.toPrecision(3)).toLocaleString('en-US');

/** @type {import('./measure.mjs').Report} */
function report({ work, ours, unit = 'ms', peerName, peer, atLeast, atMost }) {
  let result = '';
  if (peer !== undefined && atLeast !== undefined) {
    result = `${short(peer / ours)}× as fast; target ${atLeast}×${peer / ours >= atLeast ? '' : ', **missed**'}`;
  } else if (peer !== undefined) {
    result = `${short(ours / peer)}× that`;
    if (atMost !== undefined) result += `; target at most ${atMost}×${ours / peer <= atMost ? '' : ', **missed**'}`;
  } else if (!peerName && atMost !== undefined) {
    result = `target at most ${atMost} ${unit}${ours <= atMost ? '' : ', **missed**'}`;
  }
  const beside = peerName ? `${peerName}: ${peer === undefined ? 'not installed' : `${short(peer)} ${unit}`}` : '';
  console.log(`| ${work} | ${short(ours)} ${unit} | ${beside} | ${result} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log('| Work | tensorpane | Compared with | Result |\n| --- | --- | --- | --- |');
// A suite may return text of its own, which follows the table.
const appendices = [];
for (const name of chosen) appendices.push(await (await import(`./suites/${name}.mjs`)).default(report));
for (const text of appendices.filter(Boolean)) console.log(`\n${text}`);
