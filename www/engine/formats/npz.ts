/** NumPy's archives of arrays. */
import type { FileFormat } from './file-format.js';

export const npz: FileFormat = {
  name: 'npz',
  role: 'attachment',
  zip: {
    holds: (members) => members.length > 0 && members.every((member) => /^[^/]*\.npy$/.test(member)),
    name: /\.npz$/i,
    arrays: (members) => members.map((member) => member.replace(/\.npy$/, '')),
  },
};
